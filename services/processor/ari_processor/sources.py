"""The sources that the directory holds."""

from datetime import datetime

from msgspec import Struct

from ari_common.model.sources import Credit, default_credit
from ari_common.runtime.database import Connection, fetch
from ari_processor.sql import SQL


class Source(Struct):
    """Counts are of records that are current. `updated_at` is its last import or fetch."""

    name: str
    agencies: int
    agents: int
    listings: int
    updated_at: datetime | None
    credit: Credit | None

    def __post_init__(self) -> None:
        self.credit = self.credit or default_credit(self.name)


async def list_sources(connection: Connection) -> list[Source]:
    return await fetch(connection, Source, SQL["sources"])
