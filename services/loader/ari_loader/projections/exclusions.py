"""Sales that an operator has left out. No import or harvest touches this table."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from ari_common.model.events import Envelope
from ari_common.model.events.directory import SaleExcluded
from ari_common.runtime.database import Connection
from ari_loader.projections.changes import day_of
from ari_loader.sql import SQL
from ari_loader.table import Table


class Exclusion(Struct):
    id: str
    received: datetime
    excluded: bool


EXCLUSIONS = Table("sale_exclusions", Exclusion, "id", newest="received")


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    for envelope in envelopes:
        if isinstance(order := envelope.event, SaleExcluded):
            rows = (Exclusion(id, order.received, order.excluded) for id in order.listings)
            await EXCLUSIONS.store(connection, rows)
            await connection.execute(SQL["date_listings"], order.listings, day_of(order))
