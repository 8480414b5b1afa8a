"""What one record withholds holds for others only while it is there, so it is handed on first."""

from datetime import datetime

from ari_common.model.events import Event
from ari_common.model.events.directory import AgencyCorrected
from ari_common.runtime.database import Connection, named_sql
from ari_processor.reissuing import reissued

SQL = named_sql(__package__, "queries.sql")


async def before_removing(connection: Connection, source: str, now: datetime) -> list[Event]:
    """Its hides and blanks, for the other sources' records that they now keep back."""
    order = round(now.timestamp() * 1e6)
    return [
        event
        for kind, id, is_hidden, fields in await connection.fetch(SQL["withheld_by"], source)
        for event in reissued(
            now, kind, id, True, order * is_hidden, dict.fromkeys(fields, (order, ""))
        )
    ]


async def before_erasing(connection: Connection, agents: list[str], now: datetime) -> list[Event]:
    """Their blanked mobile, for an office that gives it as its phone."""
    return [
        AgencyCorrected(at=now, received=now, agency=id, fields={"phone": ""})
        for id in await connection.fetchval(SQL["offices_with_their_mobile"], agents)
    ]
