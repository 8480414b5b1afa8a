"""Portals, the jobs that work on them, and what they said. Subjects do not grow with the data."""

from datetime import date, datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ari_common.model.events import Event, subject_of
from ari_common.model.events.work import Json
from ari_common.model.permits.records import Permit

Concurrency = Annotated[int, Meta(ge=1, le=32)]
Spacing = Annotated[float, Meta(ge=0, le=600)]
JobKind = Literal["harvest", "backfill", "lookup", "probe"]


def portal_subject(portal: str) -> str:
    return subject_of("portal", portal)


class PortalLimits(Struct, frozen=True, forbid_unknown_fields=True):
    """`empty_run` is how many parcels in a row may have no permits before that is doubted."""

    concurrency: Concurrency = 2
    spacing_seconds: Spacing = 1.5
    empty_run: Annotated[int, Meta(ge=1, le=10**9)] = 100


class PermitEvent(Event, frozen=True, kw_only=True):
    pass


class PortalDeclared(PermitEvent, frozen=True, kw_only=True):
    """The last of these is all that a worker needs. `portal` is also its budget's name.

    `limits` are in force, and differ from `catalog_limits` once an operator has changed them.
    """

    portal: str
    county: str
    entry: Json
    limits: PortalLimits
    catalog_limits: PortalLimits

    @property
    def subject(self) -> str:
        return portal_subject(self.portal)


class Target(Struct, frozen=True, array_like=True):
    """A row of a parcel file that the policy did not rule out. Absent text is empty."""

    line: int
    state: Literal["routed", "unrouted", "unsupported", "malformed"]
    parcel: str = ""
    jurisdiction: str = ""
    portal: str = ""
    search: str = ""
    number: str = ""
    address: str = ""
    reason: str = ""


class JobEvent(PermitEvent, frozen=True, kw_only=True):
    job: str

    @property
    def subject(self) -> str:
        return subject_of("permit-jobs")


class ParcelsIndexed(JobEvent, frozen=True, kw_only=True):
    """Part of an index, which nothing uses until a `JobStarted` names it."""

    index: str
    targets: list[Target]


class JobStarted(JobEvent, frozen=True, kw_only=True):
    """Begins a pass, which is known by this event's sequence.

    `portals` gives each jurisdiction's, or None where the job cannot use it. A search made after
    `fresh_since` is not made again. With `details`, the pass wants every permit of its searches
    that is open or unread.
    """

    county: str
    kind: JobKind
    portals: dict[str, str | None]
    details: bool = True
    index: str | None = None
    policy: str | None = None
    ineligible: int = 0
    fresh_since: datetime | None = None
    first_day: date | None = None
    last_day: date | None = None


class JobSwept(JobEvent, frozen=True, kw_only=True):
    """Only dead letters were left, and they get one more try."""

    began: int


class JobFinished(JobEvent, frozen=True, kw_only=True):
    began: int


class Effort(Struct, frozen=True, array_like=True):
    """What one session cost. The time is that spent waiting for replies."""

    requests: int = 0
    bytes: int = 0
    milliseconds: int = 0


class PortalFact(PermitEvent, frozen=True, kw_only=True):
    """The highest `token` wins. An import has token 0 and no job."""

    changes_export = True

    portal: str
    token: int
    job: str | None = None

    @property
    def subject(self) -> str:
        return subject_of("permits", self.portal)


class PermitsListed(PortalFact, frozen=True, kw_only=True):
    """Some of what `search` found, or of a saved export.

    A layer's permits that were as the tables had them are only named, in `unchanged`. With
    `partial`, the layer may have more rows of these numbers than the search could find.
    """

    county: str
    permits: list[Permit]
    search: str | None = None
    unchanged: list[str] = []
    partial: bool = False
    import_id: str | None = None


class SearchFinished(PortalFact, frozen=True, kw_only=True):
    """Follows the search's permits. `parcel` is the one asked for; `raw` names a blob of pages.

    Only a layer has `rows`. Those that were `unnumbered` are only in the pages.
    `doubtful` numbers some permits that were left out though they may be the parcel's. `unlinked`
    are those that an earlier search took for the parcel's, and this one shows at another address.
    """

    search: str
    permits: int
    complete: bool
    effort: Effort
    query: Json
    parcel: str | None = None
    parcel_key: str | None = None
    first_day: date | None = None
    last_day: date | None = None
    raw: str | None = None
    rows: int | None = None
    unnumbered: int = 0
    doubtful: list[str] = []
    unlinked: list[str] = []


class WindowRecounted(PortalFact, frozen=True, kw_only=True):
    """A layer has as many rows for these days as when they were listed."""

    search: str
    effort: Effort


class PermitsRevisited(PortalFact, frozen=True, kw_only=True):
    """Follows the listing of permits that a layer was asked for by number. It lacks `missing`."""

    permits: int
    missing: list[str]
    effort: Effort


class Survey(Struct, frozen=True, kw_only=True):
    """What a layer holds.

    `fields` is the mapping proposed, and `problems` are those of the catalog's. `by_date` says
    that it can be searched by date, and `requests` is about what a whole backfill takes.
    `contacts` are the columns of roles and names, which need no mapping.
    """

    fields: dict[str, str]
    guessed: list[str]
    examples: dict[str, str]
    unmapped: list[str]
    problems: list[str]
    rows: int
    by_date: bool
    oldest: date | None
    newest: date | None
    requests: int
    contacts: list[str] = []


class LayerSurveyed(PortalFact, frozen=True, kw_only=True):
    survey: Survey
    effort: Effort


class PermitRead(PortalFact, frozen=True, kw_only=True):
    """Without `effort`, it was extracted again from the pages of that token."""

    permit: Permit
    raw: str
    effort: Effort | None = None


class PermitUnavailable(PortalFact, frozen=True, kw_only=True):
    number: str
    reason: str


class EmptyRunChecked(PortalFact, frozen=True, kw_only=True):
    """Unless `genuine`, the empty results of the run are void and will be asked for again."""

    genuine: bool
