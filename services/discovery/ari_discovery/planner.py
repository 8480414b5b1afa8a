"""Chooses the next suburb. One is open at a time, so whole suburb pages appear early."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from ari_common.clock import DAWN_OF_TIME
from ari_common.model.events import Event
from ari_common.model.events.directory import SuburbsListed
from ari_common.model.events.work import Request, WorkRequested
from ari_common.runtime.database import Connection, fetch, named_sql
from ari_common.runtime.settings import Settings
from ari_discovery import priority
from ari_sources.domain import calls
from ari_sources.domain.first_suburbs import built_in

SQL = named_sql(__package__, "queries.sql")

# The package may have been added since. Finding out costs one call.
TRY_LOCATOR_AGAIN_AFTER = timedelta(days=7)
SHORTLIST = 100
SHORTLIST_LIFE = timedelta(minutes=10)


class Candidate(priority.Signals, frozen=True, kw_only=True):
    """`busy`: its discovery is open, or an operator skipped it. `began`: its last token."""

    id: str
    name: str
    state: str
    postcode: str | None = None
    domain_id: int | None = None
    busy: bool = False
    began: int = 0
    tried_at: datetime | None = None
    searched_domain_id: int | None = None


class DiscoveryState(Struct, frozen=True):
    suburbs_seq: int
    has_suburbs: bool
    locator_refused_at: datetime | None
    locator_is_spent: bool
    open_priority: float | None

    def missing_suburbs(self, now: datetime) -> list[Event]:
        if self.has_suburbs:
            return []
        return [SuburbsListed(at=now, origin="built-in", suburbs=built_in())]

    def uses_locator(self, settings: Settings, now: datetime) -> bool:
        refused_at = self.locator_refused_at or DAWN_OF_TIME
        return settings.domain_locator and now - refused_at > TRY_LOCATOR_AGAIN_AFTER


class Basis(Struct, frozen=True):
    """What a shortlist is made from."""

    suburbs_seq: int
    use_locator: bool
    locator_is_spent: bool


def wanted(
    suburbs: Sequence[Candidate],
    settings: Settings,
    now: datetime,
    *,
    use_locator: bool,
    locator_is_spent: bool = False,
) -> list[tuple[Candidate, Request]]:
    """The best suburbs that need a search, best first, each with the call that begins it."""
    values = priority.values(suburbs, settings.brands)
    needs_id = use_locator and locator_is_spent
    weighted = [
        (value * (settings.weights.refresh if _was_searched(suburb) else 1), value, suburb)
        for suburb, value in zip(suburbs, values, strict=True)
        if _needs_search(suburb, settings, now) and (suburb.domain_id or not needs_id)
    ]
    weighted.sort(key=lambda entry: -entry[0])
    return [
        (suburb, _first_call(suburb, value, settings, use_locator))
        for _, value, suburb in weighted[:SHORTLIST]
    ]


def _was_searched(suburb: Candidate) -> bool:
    return suburb.days_since_search is not None


def _needs_search(suburb: Candidate, settings: Settings, now: datetime) -> bool:
    if suburb.busy:
        return False
    if suburb.tried_at is None:
        return True
    if not _was_searched(suburb):
        # It is parked, but a list has since given an id that has not been tried.
        return suburb.domain_id not in (None, suburb.searched_domain_id)
    return settings.stale_after is not None and now - suburb.tried_at >= settings.stale_after


def _first_call(suburb: Candidate, value: float, settings: Settings, use_locator: bool) -> Request:
    args = calls.SuburbArgs(suburb.name, suburb.state, value, suburb.postcode, suburb.domain_id)
    request = calls.discover(args, settings.weights, use_locator=use_locator)
    weight = settings.weights.refresh if _was_searched(suburb) else 1
    return calls.again(request, after=suburb.began, weight=weight)


class SuburbChooser:
    """Ranking every suburb takes a while, so it works down a shortlist until that is outdated."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._shortlist: list[tuple[Candidate, Request]] = []
        self._made_from: Basis | None = None
        self._made_at = DAWN_OF_TIME

    async def __call__(self, connection: Connection, now: datetime) -> list[Event]:
        [discovery_state] = await fetch(connection, DiscoveryState, SQL["discovery_state"])
        if missing := discovery_state.missing_suburbs(now):
            return missing
        use_locator = discovery_state.uses_locator(self._settings, now)
        basis = Basis(discovery_state.suburbs_seq, use_locator, discovery_state.locator_is_spent)
        if basis != self._made_from or now - self._made_at > SHORTLIST_LIFE:
            await self._rank(connection, now, basis)
        while self._shortlist:
            suburb, request = self._shortlist[0]
            # A better suburb may jump the queue, as after an import.
            if (
                discovery_state.open_priority is not None
                and request.priority <= discovery_state.open_priority
            ):
                return []
            [latest] = await connection.fetch(SQL["discovery_began"], suburb.id)
            if latest["began"] == suburb.began and not latest["busy"]:
                return [WorkRequested(at=now, requests=[request])]
            del self._shortlist[0]
            if not self._shortlist:
                await self._rank(connection, now, basis)
        return []

    async def _rank(self, connection: Connection, now: datetime, basis: Basis) -> None:
        suburbs = await fetch(connection, Candidate, SQL["suburbs"], now)
        self._shortlist = wanted(
            suburbs,
            self._settings,
            now,
            use_locator=basis.use_locator,
            locator_is_spent=basis.locator_is_spent,
        )
        self._made_from, self._made_at = basis, now
