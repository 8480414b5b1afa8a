"""What files said. An import's records take effect together, at its `ImportFinished`."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from ari_common.model.events import Event, subject_of
from ari_common.model.events.content import TrafficImported
from ari_common.model.events.directory import AgencyEvent, Personal, SuburbsListed
from ari_common.model.events.permits import PermitsListed
from ari_common.model.places import Census, Suburb
from ari_common.model.profiles import AgencyProfile, AgentProfile, Listing
from ari_common.model.sources import Credit

# What a feed has said of a listing or an agent: each field's newest value, after its time.
History = dict[str, tuple[datetime, Any]]

UNDOS = subject_of("undos")


class SuburbsImported(Event, frozen=True, kw_only=True):
    """The suburbs that an import's records name.

    `pages` are the ids of those that already stood for a page, which outlast the source that first
    named them. Up to version 0.2.0 it is None, and each suburb had a page of its own.
    """

    changes_export = True

    source: str
    import_id: str | None = None
    suburbs: list[Suburb]
    pages: list[str] | None = None

    @property
    def subject(self) -> str:
        return subject_of("suburbs")


class CensusImported(Event, frozen=True, kw_only=True):
    """By the suburb's id without its postcode, such as `bondi-nsw`. None retires one."""

    changes_export = True

    source: str
    import_id: str | None = None
    suburbs: dict[str, Census | None]

    @property
    def subject(self) -> str:
        return subject_of("suburbs")


class AgencyImported(AgencyEvent, frozen=True, kw_only=True):
    """All that `source` now says of it. `office` and `suburbs`, those it serves, are suburbs' ids.

    A mention, as in a file of sales, is kept apart from what a file of agents says, below it.
    `key` is the source's own id for it. One from a feed is `as_of` its newest message.
    """

    stands_alone = True

    source: str
    import_id: str | None = None
    profile: AgencyProfile
    office: str | None = None
    suburbs: list[str] = []
    is_mention: bool = False
    is_retired: bool = False
    key: str | None = None
    as_of: datetime | None = None


class AgentImported(Personal, frozen=True, kw_only=True):
    """As for an agency. One whom a feed gives by their key has a `history`."""

    is_usually_first = True

    source: str
    import_id: str | None = None
    agency: str
    profile: AgentProfile
    suburbs: list[str] = []
    is_mention: bool = False
    is_retired: bool = False
    key: str | None = None
    as_of: datetime | None = None
    history: History = {}


class ListingsImported(AgencyEvent, frozen=True, kw_only=True):
    """How versions up to 0.2.0 logged what `ListingRowsImported` has, an agency at a time."""

    source: str
    import_id: str | None = None
    listings: list[Listing] = []
    retired: list[str] = []
    histories: dict[str, History] = {}


class ListingRowsImported(Event, frozen=True, kw_only=True):
    """Some listings that are new or have changed, as CSV with the headings of `listing_columns`.

    An import that has a listing under one agency has it under all. `retired` has ids by agency.
    """

    stands_alone = True

    source: str
    import_id: str
    rows: str = ""
    retired: dict[str, list[str]] = {}

    @property
    def subject(self) -> str:
        return subject_of("listings")


class Tally(Struct):
    """What an import did to one kind of record."""

    new: int = 0
    changed: int = 0
    same: int = 0
    retired: int = 0

    @property
    def given(self) -> int:
        return self.new + self.changed + self.same

    def count(self, old: object, new: object) -> bool:
        """Whether the record differs, and so must be appended."""
        self.new += old is None
        self.same += old == new
        self.changed += old not in (None, new)
        return old != new


class ImportFinished(Event, frozen=True, kw_only=True):
    """Only a source of the directory has a `credit`, and not one of permits, suburbs or traffic.

    It `is_forced` if the operator agreed to whatever it retires.
    """

    changes_export = True

    source: str
    import_id: str
    kind: str
    credit: Credit | None = None
    records: dict[str, Tally]
    is_open_data: bool = False
    is_forced: bool = False

    @property
    def subject(self) -> str:
        return subject_of("imports")


class ImportUndone(Event, frozen=True, kw_only=True):
    """The tables are made again as if that import had never finished."""

    changes_export = True

    received: datetime
    source: str
    import_id: str

    @property
    def subject(self) -> str:
        return UNDOS


class FileRead(Struct, frozen=True, omit_defaults=True):
    """`digest` is of the file and the options. `problems` and `refusal` quote nothing from it."""

    path: str
    digest: str
    rows: int = 0
    skipped: int = 0
    notes: int = 0
    problems: list[str] = []
    refusal: str | None = None


class FilesRead(Event, frozen=True, kw_only=True):
    """They count once their import has finished, or at once if they changed nothing.

    `gone` are the paths of files that were refused, and are no longer there.
    """

    source: str
    kind: str
    import_id: str | None = None
    files: list[FileRead] = []
    gone: list[str] = []
    is_watched: bool = False

    @property
    def subject(self) -> str:
        return subject_of("imports")


class SalesReviewed(Event, frozen=True, kw_only=True):
    """An operator has settled these sales, whose values were hard to believe."""

    changes_export = True

    received: datetime
    listings: list[str]
    accepted: bool
    digests: list[str]

    @property
    def subject(self) -> str:
        return subject_of("sales")


ListingsOfImport = ListingRowsImported | ListingsImported
OfSource = SuburbsImported | CensusImported | AgencyImported | AgentImported | ListingsOfImport
Imported = OfSource | SuburbsListed | TrafficImported | PermitsListed


def awaits_its_import(event: Event | None) -> bool:
    """What a portal or the built-in list gives belongs to no import, and waits for none."""
    return isinstance(event, Imported) and event.import_id is not None
