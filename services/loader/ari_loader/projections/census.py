"""What the Census found in each suburb."""

from collections.abc import Sequence
from datetime import date

from msgspec import Struct

from ari_common.model.events import Envelope
from ari_common.model.events.imports import CensusImported
from ari_common.model.places import Census
from ari_common.runtime.database import Connection
from ari_loader.projections.changes import day_of
from ari_loader.table import Table


class CensusRow(Struct):
    place: str
    source: str
    figures: Census | None
    changed_on: date


CENSUS = Table("census", CensusRow, "place")


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    rows = {
        place: CensusRow(place, event.source, figures, day_of(event))
        for event in (envelope.event for envelope in envelopes)
        if isinstance(event, CensusImported)
        for place, figures in event.suburbs.items()
    }
    await CENSUS.store(connection, rows.values())
