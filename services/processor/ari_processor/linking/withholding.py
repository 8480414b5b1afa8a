"""What one record withholds holds for others only while it is there, so it is handed on first."""

from collections.abc import Sequence
from datetime import datetime

from ari_common.model.events import Event
from ari_common.runtime.database import Connection, named_sql
from ari_processor.reissuing import reissued

SQL = named_sql(__package__, "queries.sql")


async def handed_on(
    connection: Connection,
    now: datetime,
    *,
    source: str | None = None,
    only: Sequence[str] | None = None,
    agents: Sequence[str] = (),
) -> list[Event]:
    """Orders for what stays, before a `source` or `only` some of it goes, or some `agents`."""
    order = round(now.timestamp() * 1e6)
    return [
        event
        for kind, id, is_hidden, fields in await connection.fetch(
            SQL["withheld_by"], source, agents, only
        )
        for event in reissued(
            now, kind, id, True, order * is_hidden, dict.fromkeys(fields, (order, ""))
        )
    ]
