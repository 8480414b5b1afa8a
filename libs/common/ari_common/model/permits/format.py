"""The export's files about permits. The format is public, so only add to it."""

from datetime import date
from typing import Any

from msgspec import Struct

COUNTIES = "counties.json"
SEARCH = "permit-search"


class Contractor(Struct):
    """`slug` is that of its page, which only a business has."""

    name: str
    license_type: str | None = None
    license_number: str | None = None
    slug: str | None = None


class Inspection(Struct):
    type: str
    result: str | None = None
    on: date | None = None


class Fee(Struct):
    amount: float
    paid: bool
    on: date | None = None


class RelatedRecord(Struct):
    number: str
    type: str | None = None


class Permit(Struct):
    """Unless it is `detailed`, only a list has shown it, and its own lists may not be known."""

    number: str
    portal: str
    type: str | None
    status: str | None
    normal_type: str | None
    normal_status: str | None
    tags: list[str]
    opened: date | None
    issued: date | None
    expires: date | None
    completed: date | None
    address: str | None
    shown_parcel: str | None
    description: str | None
    valuation: float | None
    url: str | None
    detailed: bool
    fields: dict[str, str]
    contractors: list[Contractor]
    inspections: list[Inspection]
    fees: list[Fee]
    related: list[RelatedRecord]

    @property
    def day(self) -> date | None:
        """By which permits are put in order."""
        return self.opened or self.issued


class Searched(Struct):
    """A portal that gave all it had for a parcel. `name` is of the places that it serves."""

    portal: str
    name: str
    host: str | None
    on: date


class PlaceEntry(Struct):
    id: str
    slug: str
    name: str
    county: str
    permit_count: int


class PlacePage(PlaceEntry):
    """Of a parcel, an address, or one permit that has neither.

    With nothing in `searched_in`, the place may have permits that are not here.
    """

    address: str | None
    city: str | None
    jurisdiction: str | None
    searched_on: date | None
    searched_in: list[Searched]
    indexable: bool
    url: str | None
    permits: list[Permit]


class Mention(Struct):
    """A permit in a list. `path` is the page that shows it, and `place` names that page."""

    number: str
    type: str | None
    status: str | None
    day: date | None
    path: str
    place: str


class ContractorEntry(Struct):
    slug: str
    name: str
    license_number: str | None
    permit_count: int


class ContractorPage(ContractorEntry):
    """`permits` has only the newest. `tags` counts all of them."""

    license_type: str | None
    other_names: list[str]
    counties: list[str]
    tags: dict[str, int]
    first_day: date | None
    last_day: date | None
    url: str | None
    permits: list[Mention]


class County(Struct):
    """`unplaced_count` is of the permits that show neither a parcel nor an address."""

    id: str
    permit_count: int = 0
    parcel_count: int = 0
    address_count: int = 0
    unplaced_count: int = 0
    newest_permits: list[Mention] = []
    busiest_contractors: list[ContractorEntry] = []


class Term(Struct, array_like=True):
    """`path` may end in a fragment, for one permit of the page."""

    term: str
    kind: str
    path: str
    name: str
    detail: str


class SearchIndex(Struct):
    """`shards` has the first term and the name of each file of terms, in order."""

    spellings: dict[str, str]
    shards: list[tuple[str, str]]


PAGES: dict[str, type[PlacePage | ContractorPage]] = {
    "parcels": PlacePage,
    "addresses": PlacePage,
    "permits": PlacePage,
    "contractors": ContractorPage,
}
SCHEMAS: dict[str, Any] = {
    "place": PlacePage,
    "contractor": ContractorPage,
    "parcels": list[PlaceEntry],
    "contractors": list[ContractorEntry],
    "counties": list[County],
}
NAMES = (*PAGES, SEARCH, "counties")
"""Each is a folder, a JSON file or both, at the top of a release."""
