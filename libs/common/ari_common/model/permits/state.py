"""What is known of a permit, a portal, a search and a job, and how each event changes that."""

from datetime import date, datetime
from typing import NamedTuple

from msgspec import Struct, structs

from ari_common.model.events.permits import (
    Effort,
    EmptyRunChecked,
    JobStarted,
    PermitRead,
    PortalDeclared,
    PortalLimits,
    SearchFinished,
    Survey,
)
from ari_common.model.events.work import Json
from ari_common.model.permits.addresses import read_address, split_town
from ari_common.model.permits.names import shown_parcel_key
from ari_common.model.permits.people import people_of, together
from ari_common.model.permits.records import People, Permit, believed
from ari_common.model.permits.vocabulary import is_open, normal_status, normal_type, work_tags

NO_LONGER_LISTED = "the portal no longer lists it"


class PermitState(Struct, kw_only=True):
    id: str
    county: str
    portal: str
    number: str
    type: str | None = None
    status: str | None = None
    normal_type: str | None = None
    normal_status: str | None = None
    tags: list[str] = []
    is_open: bool = False
    opened: date | None = None
    issued: date | None = None
    expires: date | None = None
    completed: date | None = None
    address: str | None = None
    street_address: str | None = None
    unit: str | None = None
    city: str | None = None
    state: str | None = None
    zip: str | None = None
    shown_parcel: str | None = None
    shown_parcel_key: str | None = None
    description: str | None = None
    valuation: float | None = None
    url: str | None = None
    listed: Permit
    listed_token: int = 0
    detail: Permit | None = None
    detail_token: int = 0
    former_people: People | None = None
    raw: str | None = None
    problem: str | None = None
    missing_token: int | None = None
    answered: int = 0
    confirmed: int = 0
    asked: int = 0
    asked_by: str | None = None
    work: str | None = None

    @property
    def best(self) -> Permit:
        """What its page said, and its row in a list where the page said nothing."""
        if self.detail is None:
            return self.listed
        said = {k: v for k, v in structs.asdict(self.detail).items() if v not in (None, ())}
        return structs.replace(self.listed, **said)

    def list_again(self, hit: Permit, token: int) -> str | None:
        """What this shows of its page, if it has one: it is "unread", or has an old "status"."""
        if token < self.listed_token:
            self._remember(hit, self.listed)
            return None
        self._remember(self.listed, hit)
        known = (None, self.listed.status, self.detail and self.detail.status)
        unread = self.detail is None and self.problem is None
        self.listed, self.listed_token = hit, token
        self.reappear(token)
        self._merge()
        news = "unread" if unread else "status" if hit.status not in known else None
        return news if hit.has_detail else None

    def vanish(self, token: int, seq: int) -> None:
        """It keeps the status that was last seen, but nothing says that it is still open."""
        if token >= self.listed_token:
            self.missing_token, self.is_open, self.problem = token, False, NO_LONGER_LISTED
        self.answer(seq, self.problem)

    def reappear(self, token: int) -> None:
        if self.missing_token and token > self.missing_token:
            self.missing_token, self.problem = None, None
            self._merge()

    def read(self, event: PermitRead, seq: int) -> None:
        if event.token < self.detail_token:
            self._remember(event.permit, self.detail)
            return
        self._remember(self.detail, event.permit)
        self.detail, self.detail_token, self.raw = event.permit, event.token, event.raw
        self._merge()
        if event.effort:
            self.answer(seq, problem=None)

    def answer(self, seq: int, problem: str | None) -> None:
        self.answered, self.problem, self.asked_by, self.work = seq, problem, None, None

    def _remember(self, dropped: Permit | None, kept: Permit | None) -> None:
        """Whoever was once named stays withheld, though a later version names nobody."""
        if dropped and kept and dropped != kept:
            people, known = people_of(dropped), people_of(kept)
            if together(known, people) != known:
                self.former_people = together(self.former_people or People(), people)

    def _merge(self) -> None:
        """The page knows best, except for a status that a list has shown since."""
        best = self.best
        self.type, self.status, self.address = best.type, best.status, best.address
        self.description, self.valuation, self.url = best.description, best.valuation, best.url
        self.opened, self.issued = believed(best.opened), believed(best.issued)
        self.expires, self.completed = believed(best.expires), believed(best.completed)
        if self.listed_token > self.detail_token:
            self.status = self.listed.status or self.status
        self.shown_parcel = best.parcel
        self._classify(best.mapped_type, best.mapped_status)
        self._locate()

    def _classify(self, mapped_type: str | None, mapped_status: str | None) -> None:
        """A publisher knows its own words best."""
        status = mapped_status if normal_status(mapped_status) else self.status
        self.normal_type = normal_type(mapped_type) or normal_type(self.type)
        self.normal_status = normal_status(status, issued=self.issued is not None)
        self.is_open = is_open(status) and is_open(self.status or status) and not self.missing_token
        self.tags = work_tags(f"{mapped_type or ''}; {self.type or ''}", self.description)

    def _locate(self) -> None:
        place = read_address(self.address or "") or split_town(self.address or "")[1]
        self.shown_parcel_key = shown_parcel_key(self.shown_parcel)
        self.street_address, self.unit = place.line or None, place.unit or None
        self.city, self.state, self.zip = place.city or None, place.state or None, place.zip or None


class Void(NamedTuple):
    """Which of a portal's empty results no longer count."""

    after_token: int
    with_windows: bool


class PortalState(Struct):
    portal: str
    county: str
    entry: Json
    limits: PortalLimits
    voided: int = 0
    empty_run: int = 0
    verified: int = 0
    failed_checks: int = 0
    canary: Json | None = None
    is_layer: bool = False
    survey: Survey | None = None

    def declare(self, event: PortalDeclared, seq: int) -> Void | None:
        """A wrong address, module or parcel format finds nothing, and an edit may correct it."""
        edited, self.entry, self.limits = self.entry != event.entry, event.entry, event.limits
        if not edited:
            return None
        self.voided, self.empty_run, self.failed_checks = seq, 0, 0
        return Void(after_token=0, with_windows=True)

    def check(self, event: EmptyRunChecked, seq: int) -> Void | None:
        if event.genuine:
            self._verify(event.token)
            return None
        self.voided, self.empty_run, self.failed_checks = seq, 0, self.failed_checks + 1
        return Void(after_token=self.verified, with_windows=False)

    def count_search(self, event: SearchFinished) -> None:
        """Whole years before a portal's first permit are empty, so windows say nothing."""
        self.is_layer |= event.rows is not None
        if event.first_day:
            return
        if event.permits:
            self.canary = event.query
            self._verify(event.token)
        else:
            self.empty_run += 1

    def _verify(self, token: int) -> None:
        self.empty_run, self.failed_checks, self.verified = 0, 0, max(self.verified, token)


class Search(Struct):
    search: str
    portal: str
    parcel: str | None
    parcel_key: str | None
    first_day: date | None
    last_day: date | None
    permits: int
    complete: bool
    raw: str | None
    token: int
    at: datetime
    rows: int | None
    unnumbered: int
    doubtful: list[str]
    recounted: int = 0


class TotalEffort(Struct):
    job: str
    portal: str
    step: str
    sessions: int = 0
    requests: int = 0
    bytes: int = 0
    milliseconds: int = 0
    permits: int = 0

    def add(self, effort: Effort, permits: int) -> None:
        self.sessions += 1
        self.requests += effort.requests
        self.bytes += effort.bytes
        self.milliseconds += effort.milliseconds
        self.permits += permits


class Job(Struct, kw_only=True):
    job: str
    county: str
    kind: str
    portals: dict[str, str | None]
    details: bool
    index: str | None
    policy: str | None
    ineligible: int
    fresh_since: datetime | None
    first_day: date | None
    last_day: date | None
    began: int
    started_at: datetime
    swept: int | None = None
    ended: int | None = None
    finished_at: datetime | None = None

    @classmethod
    def of(cls, event: JobStarted, seq: int) -> "Job":
        fields = structs.asdict(event)
        return cls(started_at=fields.pop("at"), began=seq, **fields)
