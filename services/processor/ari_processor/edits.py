"""An operator's orders about one page: correct, hide, unhide and erase.

Each goes to every record of the page, so that it outlasts the removal of any one source.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
from nats.js.errors import APIError

from ari_common.model.commands import Rejected
from ari_common.model.commands.core import Correct, Erase, Hide, PageCommand, Unhide
from ari_common.model.contacts import phone_key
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
from ari_common.model.events.work import Json
from ari_common.model.fields import BadField, cleaned, field_names
from ari_common.model.ids import domain_number
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_common.pages import records_of_page
from ari_common.runtime.broker import LOG_STREAM
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.database import Connection
from ari_common.runtime.log import Log
from ari_common.runtime.service import Context
from ari_processor.erasure_reasons import keepable
from ari_processor.namings import pages_naming
from ari_processor.sql import SQL


class Person(msgspec.Struct, frozen=True):
    """`agencies` has the last agency of each of their records, whether or not it is `known`."""

    agencies: dict[str, str | None]
    known: list[Agent]
    profiles: list[Json]


@dataclass(frozen=True)
class Edits:
    context: Context

    async def correct(self, order: Order[Correct]) -> list[Event]:
        kind, id, records = await self._page(order.command)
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
        events = [event(**said, fields=fields) for said in _about(order, kind, records)]
        message = f"Corrected {', '.join(sorted(fields))} of {kind} {id}."
        return [*events, order.answer(CommandApplied, message)]

    async def set_hidden(self, order: Order[Hide | Unhide]) -> list[Event]:
        kind, id, records = await self._page(order.command)
        hidden = isinstance(order.command, Hide)
        event = AgentHidden if kind == "agent" else AgencyHidden
        events = [event(**said, hidden=hidden) for said in _about(order, kind, records)]
        message = f"{kind.title()} {id} is {'hidden' if hidden else 'no longer hidden'}."
        return [*events, order.answer(CommandApplied, message)]

    async def erase(self, order: Order[Erase]) -> list[Event]:
        """The command waits in its stream until this is answered, so a crash only delays it.

        Domain's id need not be known yet: a person can be erased before they are ever harvested.
        """
        id = str(order.command.agent)
        async with self.context.current_tables() as connection:
            if not (domain_number(id) or await connection.fetchval(SQL["agent"], id)):
                raise Rejected(f"There is no agent with the id {id}. `ari find` shows ids.")
            records = await records_of_page(connection, "agent", id)
            person = await person_of(connection, records)
            tombstones = await tombstones_of(connection, person, order.now, order.command.reason)
            unsure = await unsure_about(connection, "agent", records)
            named_by = await pages_naming(connection, records, person.profiles)
        for tombstone in tombstones:
            await erase(self.context.log, tombstone)
        message = _erased(order.command, person, tombstones[0].reason, unsure, named_by)
        return [order.answer(CommandApplied, message)]

    async def _page(self, command: PageCommand) -> tuple[str, str, list[str]]:
        kind, id = command.target
        async with self.context.current_tables() as connection:
            await require_record(connection, kind, id)
            return kind, id, await records_of_page(connection, kind, id)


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


def _about(order: Order[Any], kind: str, records: list[str]) -> list[dict[str, Any]]:
    return [{"at": order.now, "received": order.received, kind: id} for id in records]


async def person_of(connection: Connection, ids: list[str]) -> Person:
    """With the records that any tombstone names, for an erasure that was cut short."""
    rows = {id: await connection.fetchrow(SQL["agent"], id) for id in ids}
    known = [msgspec.convert(row["entity"], Agent) for row in rows.values() if row]
    if others := {id for agent in known for id in agent.erased_with} - rows.keys():
        return await person_of(connection, sorted([*ids, *others]))
    last = {agent.id: agent.last_agency for agent in known}
    agencies = {id: (row and row["agency_id"]) or last.get(id) for id, row in rows.items()}
    profiles = [said.fields for agent in known for said in agent.statements.values()]
    return Person(agencies, known, profiles + [agent.merged() for agent in known])


async def tombstones_of(
    connection: Connection, person: Person, now: datetime, why: str | None
) -> list[AgentErased]:
    """Each names the others, so that an erasure that was cut short still reaches them all."""
    ids = list(person.agencies)
    agencies = dict(map(tuple, await connection.fetch(SQL["agencies_of"], ids)))
    prints = fingerprints_of(person.profiles, agencies.keys(), agencies.values())
    prints.update(*(agent.fingerprints for agent in person.known))
    reason = keepable(why or "", person.profiles) or None
    # A tombstone cannot be changed, and the first was written while their name was still known.
    reason = next((agent.erasure_reason for agent in person.known if agent.erased), reason)
    return [
        AgentErased(
            at=now,
            agent=id,
            fingerprints=sorted(prints),
            agency=agency,
            erased_with=[other for other in ids if other != id],
            reason=reason,
        )
        for id, agency in person.agencies.items()
    ]


def _erased(
    command: Erase, person: Person, reason: str | None, unsure: list[str], named_by: list[str]
) -> str:
    message = f"Erased agent {command.agent}. No later harvest or import will bring them back."
    if not person.known:
        message = (
            f"Warning: ARI has no agent {command.agent}, so no page was removed. Check the id with "
            "`ari find`. If Domain ever gives that id, they will be kept out."
        )
    if command.reason and command.reason != reason:
        message += f' The reason that is kept is "{reason}".' if reason else " No reason is kept."
    if unsure:
        message += f" These may be the same person, and are not erased: {', '.join(unsure)}."
    if named_by:
        message += f" Warning: these pages may still name them: {', '.join(named_by)}."
    return message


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
