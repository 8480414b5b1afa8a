"""An operator's orders about one page: correct, hide and unhide.

Each goes to every record of the page, so that it outlasts the removal of any one source.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ari_common.model.commands import Rejected
from ari_common.model.commands.core import Correct, Hide, PageCommand, Unhide
from ari_common.model.contacts import phone_key
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandApplied
from ari_common.model.events.directory import (
    AgencyCorrected,
    AgencyHidden,
    AgentCorrected,
    AgentHidden,
)
from ari_common.model.events.work import Json
from ari_common.model.fields import BadField, cleaned, field_names
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_common.pages import records_of_page
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.database import Connection
from ari_common.runtime.service import Context
from ari_processor.sql import SQL


@dataclass(frozen=True)
class Edits:
    context: Context

    async def correct(self, order: Order[Correct]) -> list[Event]:
        is_undo = all(value is None for value in order.command.fields.values())
        kind, id, records, _ = await self._page(order.command, is_undo=is_undo)
        profile: Any = AgentProfile if kind == "agent" else AgencyProfile
        try:
            fields = cleaned(profile, order.command.fields)
        except BadField as problem:
            is_misnamed = order.command.fields.keys() - field_names(profile)
            candidates = field_names(profile) if is_misnamed else []
            raise Rejected(f"Not corrected: {problem}.", candidates) from None
        blanked = {name for name, value in fields.items() if value == ""}
        if "name" in blanked or blanked >= {"first_name", "last_name"}:
            raise Rejected("A page needs a name. To unpublish it, hide it.")
        for name in {"phone", "mobile"} & fields.keys():
            if fields[name] and not phone_key(fields[name]):
                raise Rejected(f"Not corrected: {name} is not a phone number. Give its area code.")
        event = AgentCorrected if kind == "agent" else AgencyCorrected
        about = _about(order, kind, records)
        events = [event(**said, fields=fields) for said in about]
        message = f"Corrected {', '.join(sorted(fields))} of {kind} {id}."
        return [*events, order.answer(CommandApplied, message)]

    async def set_hidden(self, order: Order[Hide | Unhide]) -> list[Event]:
        hidden = isinstance(order.command, Hide)
        kind, id, records, unsure = await self._page(order.command, is_undo=not hidden)
        event = AgentHidden if kind == "agent" else AgencyHidden
        about = _about(order, kind, records)
        events = [event(**said, hidden=hidden) for said in about]
        message = f"{kind.title()} {id} is {'hidden' if hidden else 'no longer hidden'}."
        if hidden and unsure:
            message += f" These may be the same, and are kept back too: {', '.join(unsure)}."
        return [*events, order.answer(CommandApplied, message)]

    async def _page(
        self, command: PageCommand, *, is_undo: bool
    ) -> tuple[str, str, list[str], list[str]]:
        """Its kind and id, the records that the order is for, and those that may be it."""
        kind, id = command.target
        async with self.context.current_tables() as connection:
            await require_record(connection, kind, id)
            records = await records_of_page(connection, kind, id)
            unsure = await unsure_about(connection, kind, records)
            if is_undo:
                records += await connection.fetchval(SQL["ordered_with"], kind, records, unsure)
        return kind, id, records, unsure


async def standing_edits(connection: Connection, kinds: Sequence[str]) -> list[Json]:
    """Those in force, newest first."""
    return [dict(row) for row in await connection.fetch(SQL["edits"], kinds)]


async def require_record(connection: Connection, kind: str, id: str) -> None:
    status = await connection.fetchval(SQL[kind], id)
    if status is None:
        raise Rejected(f"There is no {kind} with the id {id}. `ari find` shows ids.")
    if status == "erased":
        raise Rejected(f"Agent {id} has been erased.")


async def unsure_about(connection: Connection, kind: str, ids: Sequence[str]) -> list[str]:
    return list(await connection.fetchval(SQL["unsure_about"], kind, ids))


def _about(order: Order[Any], kind: str, records: list[str]) -> list[Json]:
    return [{"at": order.now, "received": order.received, kind: id} for id in records]
