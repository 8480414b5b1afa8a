"""What Domain and operators said about suburbs, agencies, agents and listings.

`token` is the token that paid for a fact. The highest wins, whatever order they arrive in.
Among operators' orders, the last `received` wins in the same way.
"""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from ari_common.model.events import Event, subject_of
from ari_common.model.events.work import Json
from ari_common.model.places import Suburb
from ari_common.model.profiles import AgencyProfile, AgentProfile, Listing

Route = Literal["agency_search", "listing_search"]


class SuburbsListed(Event, frozen=True, kw_only=True):
    changes_export = True

    origin: Literal["built-in", "imported"]
    suburbs: list[Suburb]
    import_id: str | None = None

    @property
    def subject(self) -> str:
        return subject_of("suburbs")


class SuburbsRemoved(Event, frozen=True, kw_only=True):
    """By id. Each stays removed until an imported list names it again."""

    changes_export = True

    suburbs: list[str]

    @property
    def subject(self) -> str:
        return subject_of("suburbs")


class DayPassed(Event, frozen=True, kw_only=True):
    """Age is measured on the log's time, which would stand still while nothing else happens."""

    @property
    def subject(self) -> str:
        return subject_of("days")


class SuburbEvent(Event, frozen=True, kw_only=True):
    changes_export = True

    suburb: str
    token: int

    @property
    def subject(self) -> str:
        return subject_of("suburb", self.suburb)


class SuburbLocated(SuburbEvent, frozen=True, kw_only=True):
    domain_id: int


class LocatorRefused(SuburbEvent, frozen=True, kw_only=True):
    """These credentials work, but not for the address locator."""


class Sighting(Struct, frozen=True, omit_defaults=True):
    agency: str
    profile: AgencyProfile
    in_suburb: bool | None = None


class AgenciesFound(SuburbEvent, frozen=True, kw_only=True):
    """One page of a search that began with `first_token`. `value` is the suburb's, as it stood."""

    route: Route
    first_token: int
    last_page: bool
    value: float
    sightings: list[Sighting]


class AgencyEvent(Event, frozen=True, kw_only=True):
    changes_export = True

    agency: str

    @property
    def subject(self) -> str:
        return subject_of("agency", self.agency)


class AgencyFetched(AgencyEvent, frozen=True, kw_only=True):
    """`roster` lists everyone, so whoever is missing has left. None: the reply did not say."""

    token: int
    profile: AgencyProfile
    roster: list[str] | None
    account_type: str | None = None


class AgencyClosed(AgencyEvent, frozen=True, kw_only=True):
    token: int


class ListingsFetched(AgencyEvent, frozen=True, kw_only=True):
    """`whole_from` is set on the last page of a pass that gave every live listing.

    It is the first token of that pass.
    """

    token: int
    last_page: bool
    listings: list[Listing]
    whole_from: int | None = None


class AgencyCorrected(AgencyEvent, frozen=True, kw_only=True):
    """An empty string blanks a field, and None withdraws its correction."""

    received: datetime
    fields: Json


class AgencyHidden(AgencyEvent, frozen=True, kw_only=True):
    received: datetime
    hidden: bool


class SaleExcluded(Event, frozen=True, kw_only=True):
    """`listings` are the reports of one sale. With `excluded` false, it counts again."""

    changes_export = True

    received: datetime
    listings: list[str]
    excluded: bool

    @property
    def subject(self) -> str:
        return subject_of("sales")


class Personal(Event, frozen=True, kw_only=True):
    """Identifies a person. It goes on their own subject, which takes nothing once erased."""

    changes_export = True
    stands_alone = True
    is_erasable = True

    agent: str

    @property
    def subject(self) -> str:
        return subject_of("agent", self.agent)


class AgentErased(Personal, frozen=True, kw_only=True):
    """The tombstone: the last event of its subject, and in the end the only one.

    `fingerprints` keep the person out when a source brings them under another id. `erased_with`
    are the other records of their page. `reason` has only words that identify nobody.
    `first_at` is set on one that a restore made again from the tables. `spared` are the records
    that the fingerprints fit and are someone else's, if that is known. `suspected` ones may be
    theirs, and are kept back until an operator says. One that a rule made `follows` an operator's.
    """

    is_tombstone = True

    fingerprints: list[str] = []
    agency: str | None = None
    erased_with: list[str] = []
    reason: str | None = None
    first_at: datetime | None = None
    spared: list[str] | None = None
    suspected: list[str] = []
    follows: str | None = None


class Trimmed(Struct, frozen=True):
    """A record that loses older versions. It keeps its `since`, and the slugs with these hashes."""

    agent: str
    since: int
    slugs: list[str]


class RemnantsFound(Event, frozen=True, kw_only=True):
    """These `events` name an erased person on another's subject, and are about to be deleted."""

    changes_export = True

    events: list[int]
    trimmed: list[Trimmed] = []

    @property
    def subject(self) -> str:
        return subject_of("erasures")


class RemnantsSwept(Event, frozen=True, kw_only=True):
    """Up to the event `through`, nothing is left that a tombstone recognises."""

    through: int

    @property
    def subject(self) -> str:
        return subject_of("erasures")


class AgentListed(Personal, frozen=True, kw_only=True):
    """One entry of `agency`'s roster. `employer` is the agency that the entry itself names."""

    is_usually_first = True

    token: int
    agency: str
    profile: AgentProfile
    employer: str | None = None


class AgentFetched(Personal, frozen=True, kw_only=True):
    token: int
    profile: AgentProfile
    employer: str | None = None


class AgentCorrected(Personal, frozen=True, kw_only=True):
    """An empty string blanks a field, and None withdraws its correction."""

    received: datetime
    fields: Json


class AgentHidden(Personal, frozen=True, kw_only=True):
    received: datetime
    hidden: bool


class AgentCommandExplained(Personal, frozen=True, kw_only=True):
    """An operator's own words about this person."""

    received: datetime
    reason: str | None = None
    requester: str | None = None


FromDomain = (
    SuburbEvent | AgencyFetched | AgencyClosed | ListingsFetched | AgentListed | AgentFetched
)
