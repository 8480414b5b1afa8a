"""An operator's orders about one page: correct, hide, unhide and erase."""

from dataclasses import dataclass
from typing import Any

import msgspec
from nats.js.errors import APIError

from ari_common.model.commands import Rejected
from ari_common.model.commands.core import Correct, Erase, Hide, PageCommand, Unhide
from ari_common.model.entities import Agent
from ari_common.model.erasure import fingerprints_of
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandApplied
from ari_common.model.events.directory import (
    AgencyCorrected,
    AgencyHidden,
    AgentCorrected,
    AgentErased,
    AgentHidden,
)
from ari_common.model.fields import BadField, cleaned, field_names
from ari_common.model.ids import domain_number
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_common.runtime.broker import LOG_STREAM
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.log import Log
from ari_common.runtime.service import Context
from ari_processor.sql import SQL


@dataclass(frozen=True)
class Edits:
    context: Context

    async def correct(self, order: Order[Correct]) -> list[Event]:
        kind, id = await self._page(order.command)
        profile: Any = AgentProfile if kind == "agent" else AgencyProfile
        try:
            fields = cleaned(profile, order.command.fields)
        except BadField as problem:
            raise Rejected(f"Not corrected: {problem}.", field_names(profile)) from None
        blanked = {name for name, value in fields.items() if value == ""}
        if "name" in blanked or blanked >= {"first_name", "last_name"}:
            raise Rejected("A page needs a name. To unpublish it, hide it.")
        said: dict[str, Any] = {"at": order.now, "received": order.received, kind: id}
        corrected = (AgentCorrected if kind == "agent" else AgencyCorrected)(**said, fields=fields)
        message = f"Corrected {', '.join(sorted(fields))} of {kind} {id}."
        return [corrected, order.answer(CommandApplied, message)]

    async def set_hidden(self, order: Order[Hide | Unhide]) -> list[Event]:
        kind, id = await self._page(order.command)
        hidden = isinstance(order.command, Hide)
        said: dict[str, Any] = {"at": order.now, "received": order.received, kind: id}
        event = (AgentHidden if kind == "agent" else AgencyHidden)(**said, hidden=hidden)
        message = f"{kind.title()} {id} is {'hidden' if hidden else 'no longer hidden'}."
        return [event, order.answer(CommandApplied, message)]

    async def erase(self, order: Order[Erase]) -> list[Event]:
        """The command waits in its stream until this is answered, so a crash only delays it.

        Domain's id need not be known yet: a person can be erased before they are ever harvested.
        """
        id = str(order.command.agent)
        async with self.context.current_tables() as connection:
            known = await connection.fetchrow(SQL["agent"], id)
        if known:
            said = msgspec.convert(known["entity"], Agent).statements.values()
            prints = fingerprints_of([statement.fields for statement in said], known["agency"])
            tombstone = AgentErased(
                at=order.now, agent=id, fingerprints=sorted(prints), agency=known["agency_id"]
            )
        elif domain_number(id):
            tombstone = AgentErased(at=order.now, agent=id)
        else:
            raise Rejected(f"There is no agent with the id {id}. `ari find` shows ids.")
        await erase(self.context.log, tombstone)
        message = f"Erased agent {id}. No later harvest or import will bring them back."
        return [order.answer(CommandApplied, message)]

    async def _page(self, command: PageCommand) -> tuple[str, str]:
        kind, id = command.target
        async with self.context.current_tables() as connection:
            status = await connection.fetchval(SQL[kind], id)
        if status is None:
            raise Rejected(f"There is no {kind} with the id {id}. `ari find` shows ids.")
        if status == "erased":
            raise Rejected(f"Agent {id} has been erased.")
        return kind, id


async def erase(log: Log, tombstone: AgentErased) -> None:
    """Deletes one message at a time, which overwrites it on disk. A purge would not."""
    tombstone_seq, after = await log.append(tombstone), 0
    while (envelope := await log.next_on(tombstone.subject, after=after)) is not None:
        if envelope.seq != tombstone_seq:
            try:
                await log.jetstream.delete_msg(LOG_STREAM, envelope.seq)
            except APIError:
                if await log.next_on(tombstone.subject, after=after) == envelope:
                    raise
        after = envelope.seq
