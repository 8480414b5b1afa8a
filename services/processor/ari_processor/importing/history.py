"""The imports that have been made, and taking one back."""

from datetime import datetime

from msgspec import Struct

from ari_common.model.commands import Rejected
from ari_common.model.commands.core import Undo
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandApplied
from ari_common.model.events.imports import ImportUndone, Tally
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.database import Connection, fetch, named_sql
from ari_common.runtime.service import Context
from ari_common.text import one_line
from ari_processor.linking.withholding import handed_on
from ari_processor.turns import taking_turns

SQL = named_sql(__package__, "history.sql")


class File(Struct):
    """`problems` are the first of the rows that were `skipped`, without their values."""

    path: str
    rows: int
    skipped: int
    notes: int
    problems: list[str]
    refusal: str | None


class Import(Struct):
    """One from version 0.2.0 has no `files`."""

    id: str
    at: datetime
    kind: str
    source: str
    records: dict[str, Tally]
    files: list[File]
    undone_at: datetime | None


async def list_imports(
    connection: Connection, limit: int | None = None, after: int = 0
) -> list[Import]:
    """The newest first, of those that finished `after` that event."""
    return await fetch(connection, Import, SQL["imports"], limit, after)


async def undo(context: Context, order: Order[Undo]) -> list[Event]:
    """Only a source's newest, since each import holds only how it differs from those before."""
    id = one_line(str(order.command.id), 40)
    async with taking_turns(context):
        async with context.current_tables() as connection:
            if not (found := await connection.fetchrow(SQL["to_undo"], id)):
                raise Rejected("There is no import with that id. `ari imports` shows ids.")
            if found["is_undone"]:
                return [order.answer(CommandApplied, f"Import {id} is undone.")]
            if found["newer"]:
                raise Rejected(
                    f"The source {found['source']} has newer imports. Undo them first, newest "
                    "first.",
                    found["newer"][:20],
                )
            made = found["made"]
            orders = await handed_on(connection, order.now, source=found["source"], only=made)
        await context.log.append_all(orders)
        # Within the turn, so that no import or judgement is made from the tables as they are now.
        await context.log.append(
            ImportUndone(
                at=order.now, received=order.received, source=found["source"], import_id=id
            )
        )
    return [order.answer(CommandApplied, f"Import {id} is undone.")]
