"""The export's format, which is public: to change or remove a field breaks users' sites."""

from datetime import date
from typing import Any, Literal

from msgspec import Struct

FORMAT_VERSION = 1

# From the lowest to the highest.
Tier = Literal["seeded", "fallback", "generated"]


class Ref(Struct, kw_only=True):
    """Names a page of this export."""

    id: str
    slug: str
    name: str


class Content(Struct):
    """Plain text, with a blank line between paragraphs, and what it was made by and from."""

    text: str
    tier: Tier
    model: str | None = None
    prompt_version: str | None = None
    facts_fingerprint: str | None = None
    written_on: date | None = None


class Claim(Struct):
    """Something found on the web about an agent, with the words that it rests on."""

    field: str
    value: str | int
    source_url: str
    quote: str


class Period(Struct, frozen=True, rename={"first": "from", "last": "to"}):
    """Both days count. `fixed` means that the operator chose it, so it may be long past."""

    first: date
    last: date
    fixed: bool


class Segment(Struct):
    """The sales of one kind of home."""

    sales: int = 0
    priced_sales: int = 0
    median_price: int | None = None


class Figures(Struct, kw_only=True):
    """Residential sales in the 12 months of `period`, and current listings. Null is not known.

    Townhouses and villas count with `units`. `sales_by_quarter` cuts the period in four.
    """

    period: Period | None = None
    sales: int | None = None
    priced_sales: int | None = None
    total_value: int | None = None
    mean_price: int | None = None
    median_price: int | None = None
    median_days_on_market: int | None = None
    current_listings: int | None = None
    current_rentals: int | None = None
    houses: Segment | None = None
    units: Segment | None = None
    sales_by_quarter: list[int] | None = None


class AgentFigures(Figures, kw_only=True):
    """A lead sale names the agent first, and a joint sale names them after someone else."""

    lead_sales: int | None = None
    joint_sales: int | None = None


class Sale(Struct, kw_only=True, gc=False):
    """A null price or address is not disclosed. Only sellers who have a page are named."""

    id: str
    date: date
    address: str | None
    suburb: str | None
    property_type: str | None
    bedrooms: float | None
    price: int | None
    agency: Ref | None
    agents: list[Ref]


class Market(Struct, kw_only=True):
    """All the sales in an agent's main suburb. `share` is their part, from 0 to 1."""

    sales: int
    share: float
    priced_sales: int
    median_price: int | None
    houses: Segment | None
    units: Segment | None


class Activity(Struct, kw_only=True):
    """An agent's work in one suburb. `slug` is null if the suburb has no page."""

    id: str
    slug: str | None
    name: str
    state: str
    sales: int | None
    current_listings: int | None
    current_rentals: int | None


class Post(Struct, kw_only=True):
    """A time at an agency. The dates are when ARI saw it begin and end, not when it did."""

    agency_id: str
    agency_slug: str | None
    agency_name: str | None
    first_seen: date
    until: date | None


class SourceCredit(Struct, frozen=True, order=True):
    """A source that the page shows."""

    source: str
    text: str
    url: str | None
    licence: str | None


class Page(Ref, kw_only=True):
    """`updated_on` is when its source was last asked, and `lastmod` when it last changed."""

    content: Content
    updated_on: date | None
    lastmod: date | None = None
    indexable: bool = False
    url: str | None = None
    attributions: list[SourceCredit] = []
    json_ld: dict[str, Any] = {}


class AgentPage(Page, kw_only=True):
    source: str
    first_name: str | None = None
    last_name: str | None = None
    job_position: str | None = None
    email: str | None = None
    phone: str | None = None
    mobile: str | None = None
    photo_url: str | None = None
    profile_text: str | None = None
    facebook_url: str | None = None
    twitter_url: str | None = None
    linkedin_url: str | None = None
    website_url: str | None = None
    video_url: str | None = None
    domain_profile_url: str | None = None
    is_sale_active: bool | None = None
    is_rental_active: bool | None = None
    agency: Ref
    other_agencies: list[Ref] = []
    agency_history: list[Post]
    figures: AgentFigures
    recent_sales: list[Sale] = []
    main_suburb: Activity | None
    market: Market | None = None
    suburbs: list[Activity]
    suburbs_served: list[Ref] = []
    research: list[Claim] = []


class Member(Ref, kw_only=True):
    job_position: str | None
    photo_url: str | None


class ServedSuburb(Ref, kw_only=True):
    state: str
    is_primary_office: bool


class AgencyPage(Page, kw_only=True):
    """`for_sale` and `for_rent` are Domain's own counts, known at any depth."""

    source: str
    brand: str | None
    brand_tier: int
    phone: str | None = None
    email: str | None = None
    website: str | None = None
    street_address: str | None = None
    suburb: str | None = None
    state: str | None = None
    postcode: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    logo_url: str | None = None
    description: str | None = None
    for_sale: int | None = None
    for_rent: int | None = None
    domain_profile_url: str | None = None
    domain_url_fragment: str | None = None
    principal_name: str | None
    principal: Ref | None
    agent_count: int
    agents: list[Member]
    suburbs: list[ServedSuburb]
    figures: Figures
    recent_sales: list[Sale] = []


class Ranked(Ref, kw_only=True):
    """The figures are those in this suburb. Equal results have one `rank`.

    With no known sale there it is not `ranked`, and `rank` is only its place in the list.
    """

    rank: int
    ranked: bool = False
    sales: int | None
    total_value: int | None
    current_listings: int | None


class RankedAgency(Ranked, kw_only=True):
    is_primary_office: bool


class RankedAgent(Ranked, kw_only=True):
    lead_sales: int | None
    agency_id: str


class CensusFigures(Struct, kw_only=True):
    """What the Census of `year` found. Amounts are in dollars, and null is not known."""

    year: int
    population: int | None = None
    median_age: int | None = None
    median_household_income_weekly: int | None = None
    median_rent_weekly: int | None = None
    median_mortgage_monthly: int | None = None


class SuburbPage(Page, kw_only=True):
    state: str
    postcode: str | None
    latitude: float | None
    longitude: float | None
    population: int | None
    census: CensusFigures | None = None
    harvest: Literal["complete", "partial"]
    agency_count: int
    agent_count: int
    agencies: list[RankedAgency]
    agents: list[RankedAgent]
    figures: Figures
    recent_sales: list[Sale] = []


class Entry(Ref, kw_only=True):
    """A page, as an index lists it."""

    lastmod: date | None
    indexable: bool


class AgentEntry(Entry, kw_only=True):
    agency: Ref


class AgencyEntry(Entry, kw_only=True):
    brand: str | None
    suburb: str | None
    state: str | None
    agent_count: int


class SuburbEntry(Entry, kw_only=True):
    state: str
    postcode: str | None
    harvest: Literal["complete", "partial"]
    agency_count: int
    agent_count: int


class StatePage(Page, kw_only=True):
    """Its id is the state's code, such as `NSW`."""

    suburb_count: int
    suburbs: list[SuburbEntry]


class StateEntry(Entry, kw_only=True):
    suburb_count: int


class SearchEntry(Struct):
    """`detail` tells namesakes apart."""

    path: str
    name: str
    detail: str


class Redirect(Struct, rename={"source": "from", "target": "to"}):
    """Paths such as `/agents/jo-smith-12`. The target is always a page, never another redirect."""

    source: str
    target: str


class Manifest(Struct, kw_only=True):
    """`digest` changes exactly when any other file does."""

    format_version: int = FORMAT_VERSION
    as_of: date | None
    counts: dict[str, int]
    tiers: dict[str, int] = {}
    digest: str
    base_url: str | None = None
    attributions: list[SourceCredit] = []


PAGES: dict[str, type[Page]] = {
    "agents": AgentPage,
    "agencies": AgencyPage,
    "suburbs": SuburbPage,
    "states": StatePage,
}
ENTRIES: dict[str, type[Entry]] = {
    "agents": AgentEntry,
    "agencies": AgencyEntry,
    "suburbs": SuburbEntry,
    "states": StateEntry,
}
SCHEMAS: dict[str, Any] = {
    "manifest": Manifest,
    "agent": AgentPage,
    "agency": AgencyPage,
    "suburb": SuburbPage,
    "state": StatePage,
    "agents": list[AgentEntry],
    "agencies": list[AgencyEntry],
    "suburbs": list[SuburbEntry],
    "states": list[StateEntry],
    "search": list[SearchEntry],
    "redirects": list[Redirect],
}
