"""The list of suburbs: what is on it, finding one by name, and taking some off."""

import difflib
import re
from collections.abc import Collection
from datetime import datetime

from msgspec import Struct

from ari_common.model.commands import Rejected
from ari_common.model.commands.core import Unlist
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandApplied
from ari_common.model.events.directory import SuburbsRemoved
from ari_common.model.events.work import Json
from ari_common.model.places import STATES, Suburb, name_key, state_code, suburb_id
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.service import Context
from ari_common.text import counted, one_line
from ari_discovery.planner import SQL, DiscoveryState

_TRAILING_PLACE = re.compile(
    rf"(?P<name>.+?)(?:-(?P<state>{'|'.join(STATES).lower()}))?(?:-(?P<postcode>\d{{3,4}}))?"
)


class KnownSuburb(Struct, frozen=True):
    """`ids` are all those that its sources give it, with one postcode or another."""

    id: str
    name: str
    state: str
    postcode: str | None
    domain_id: int | None
    ids: tuple[str, ...]
    value: float | None
    agencies: int | None
    with_listings: int

    def __str__(self) -> str:
        return " ".join(filter(None, (self.name, self.state, self.postcode)))


async def all_suburbs(connection: Connection) -> list[Suburb]:
    return await fetch(connection, Suburb, "select name, state, postcode from suburbs")


async def overview(connection: Connection, states: Collection[str]) -> list[Json]:
    return [dict(row) for row in await connection.fetch(SQL["overview"], list(states))]


async def unlist(context: Context, order: Order[Unlist]) -> list[Event]:
    await ensure_suburbs(context, order.now)
    async with context.current_tables() as connection:
        found = {await find_suburb(connection, text) for text in order.command.suburbs}
    removed = SuburbsRemoved(at=order.now, suburbs=sorted(id for one in found for id in one.ids))
    what = str(*found) if len(found) == 1 else counted(len(found), "suburb")
    message = f"Removed {what}, with any agency that Domain gave for no other suburb."
    return [removed, order.answer(CommandApplied, message)]


async def ensure_suburbs(context: Context, now: datetime) -> None:
    """An order may come before the planner's first step."""
    async with context.current_tables() as connection:
        [discovery_state] = await fetch(connection, DiscoveryState, SQL["discovery_state"])
    await context.log.append_all(discovery_state.missing_suburbs(now))


async def find_suburb(
    connection: Connection, text: str, in_state: str | None = None, at: str | int | None = None
) -> KnownSuburb:
    """Takes "Richmond", "Richmond VIC", "Richmond, VIC 3121" or the slug."""
    asked = one_line(text, 100)
    parts = _TRAILING_PLACE.fullmatch(name_key(asked))
    if not parts:
        raise Rejected("The suburb's name is empty.")
    state = state_code(in_state or parts["state"] or "")
    if in_state and not state:
        raise Rejected(f"There is no state called {in_state}.", list(STATES))
    postcode = str(at or parts["postcode"] or "")
    named = await fetch(connection, KnownSuburb, SQL["suburbs_named"], parts["name"])
    matches = [
        suburb
        for suburb in named
        if state in (None, suburb.state)
        and (not postcode or suburb_id(suburb.name, suburb.state, postcode.zfill(4)) in suburb.ids)
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise Rejected(f"{asked} is ambiguous. Add its state or postcode.", list(map(str, matches)))
    names = [row["name"] for row in await connection.fetch(SQL["suburb_names"])]
    near = list(map(str, named)) or difflib.get_close_matches(asked.title(), names, n=5)
    raise Rejected(f"No listed suburb matches {asked}. `ari suburbs import` adds more.", near)
