"""What is known of a permit, a portal, a search and a job, and how each event changes that."""

import re
from datetime import date, datetime
from typing import Any, NamedTuple

from msgspec import Struct, structs

from ari_common.model.events.permits import (
    Effort,
    EmptyRunChecked,
    JobStarted,
    PermitRead,
    PortalDeclared,
    PortalLimits,
    SearchFinished,
)
from ari_common.model.events.work import Json
from ari_common.model.permits.records import Permit

_ENDED = re.compile(
    r"\b(final(l?ed|ized)?$|finall?ed|closed|completed?$|expired|void(ed)?|cancell?ed|withdrawn"
    r"|denied|revoked|abandoned|c\.?/?[oc]\.? issued"
    r"|certificate\b.*\b(issued|occupancy|completion))",
    re.IGNORECASE,
)
_UNDER_WAY = re.compile(r"\b(pending|awaiting|ready|review|application complete)", re.IGNORECASE)


def is_open(status: str | None) -> bool:
    """A status that is not known to be an end may still change."""
    return status is not None and (not _ENDED.search(status) or bool(_UNDER_WAY.search(status)))


class PermitState(Struct, kw_only=True):
    id: str
    county: str
    portal: str
    number: str
    type: str | None = None
    status: str | None = None
    is_open: bool = False
    opened: date | None = None
    issued: date | None = None
    expires: date | None = None
    address: str | None = None
    shown_parcel: str | None = None
    description: str | None = None
    valuation: float | None = None
    url: str | None = None
    listed: Permit
    listed_token: int = 0
    detail: Permit | None = None
    detail_token: int = 0
    raw: str | None = None
    problem: str | None = None
    wanted_by: str | None = None
    wanted_since: int | None = None
    work: str | None = None

    def list_again(self, hit: Permit, token: int) -> bool:
        """Whether its page now needs reading: it never was, or its status has moved since."""
        if token < self.listed_token:
            return False
        known = (None, self.listed.status, self.detail and self.detail.status)
        unread = self.detail is None and self.problem is None
        self.listed, self.listed_token = hit, token
        self._merge()
        return hit.has_detail and (unread or hit.status not in known)

    def read(self, event: PermitRead) -> None:
        if event.token < self.detail_token:
            return
        self.detail, self.detail_token, self.raw = event.permit, event.token, event.raw
        self._merge()
        if event.effort:
            self.settle(problem=None)

    def want(self, job: str, seq: int) -> None:
        if self.wanted_by != job:
            self.wanted_by, self.wanted_since, self.work = job, seq, None

    def settle(self, problem: str | None) -> None:
        self.problem, self.wanted_by, self.wanted_since, self.work = problem, None, None, None

    def _merge(self) -> None:
        """The page knows best, except for a status that a list has shown since."""

        def best(field: str) -> Any:
            value = getattr(self.detail, field, None)
            return getattr(self.listed, field) if value is None else value

        for field in ("type", "status", "opened", "issued", "expires", "address", "description"):
            setattr(self, field, best(field))
        self.shown_parcel, self.valuation, self.url = best("parcel"), best("valuation"), best("url")
        if self.listed_token > self.detail_token:
            self.status = self.listed.status or self.status
        self.is_open = is_open(self.status)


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
    finished_at: datetime | None = None

    @classmethod
    def of(cls, event: JobStarted, seq: int) -> "Job":
        fields = structs.asdict(event)
        return cls(started_at=fields.pop("at"), began=seq, **fields)
