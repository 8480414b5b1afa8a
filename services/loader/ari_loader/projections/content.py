"""The tables about content."""

from collections.abc import Sequence

from ari_common.database import Connection
from ari_common.events import Record


async def project(connection: Connection, records: Sequence[Record]) -> None:
    pass
