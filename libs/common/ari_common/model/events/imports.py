"""What files said. An import's records take effect together, at its `ImportFinished`."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from ari_common.model.events import Event, subject_of
from ari_common.model.events.directory import AgencyEvent, Personal
from ari_common.model.places import Census, Suburb
from ari_common.model.profiles import AgencyProfile, AgentProfile, Listing
from ari_common.model.sources import Credit

# What a feed has said of a listing or an agent: each field's newest value, after its time.
History = dict[str, tuple[datetime, Any]]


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
    """Some of an agency's listings that are new or have changed, and the ids of any retired.

    Those from a feed have `histories`, by id, to which later messages are applied.
    """

    stands_alone = True

    source: str
    import_id: str | None = None
    listings: list[Listing] = []
    retired: list[str] = []
    histories: dict[str, History] = {}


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
    changes_export = True

    source: str
    import_id: str
    kind: str
    credit: Credit
    records: dict[str, Tally]
    is_open_data: bool = False

    @property
    def subject(self) -> str:
        return subject_of("imports")


Imported = SuburbsImported | CensusImported | AgencyImported | AgentImported | ListingsImported


def awaits_its_import(event: Event | None) -> bool:
    """The seeds of version 0.1.0 belong to no import, and wait for none."""
    return isinstance(event, Imported) and event.import_id is not None
