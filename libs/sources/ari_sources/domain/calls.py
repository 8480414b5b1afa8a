"""The kinds of call to Domain, as requests for work.

A call's priority is the value of its place, from 0 to about 1, times the weight of its kind.
"""

from collections.abc import Mapping
from math import log1p

import msgspec
from msgspec import Struct

from ari_common.model.brands import tier_of
from ari_common.model.events.work import Limits, Request
from ari_common.model.places import suburb_id
from ari_common.runtime.settings import Settings, Weights

BUDGET = "domain"
# For an agency that no suburb has led to.
VALUE_OF_NO_PLACE = 0.3

# Small, so that it orders the agencies of one suburb and seldom mixes those of two.
_MOST_AGENCY_BONUS = 0.1
_LARGE_ROSTER = 40
_MANY_LISTINGS = 200


class SuburbArgs(Struct, frozen=True, omit_defaults=True):
    name: str
    state: str
    value: float
    postcode: str | None = None
    domain_id: int | None = None
    locator_refused: bool = False

    @property
    def id(self) -> str:
        return suburb_id(self.name, self.state, self.postcode)


class AgencyArgs(Struct, frozen=True):
    agency: int


class AgentArgs(Struct, frozen=True, omit_defaults=True):
    """`agency` is where we believe they work. An `ordered` call is made at any depth."""

    agent: int
    agency: int | None = None
    ordered: bool = False


def limits(settings: Settings) -> Limits:
    return Limits(
        calls=settings.domain_daily_limit,
        per_minute=settings.domain_per_minute,
        concurrency=settings.domain_concurrency,
        reserve=min(settings.domain_reserve, settings.domain_daily_limit // 2),
        resets_at=settings.domain_reset_time,
    )


def discover(suburb: SuburbArgs, weights: Weights, *, use_locator: bool) -> Request:
    """The next call towards this suburb's agencies."""
    if suburb.domain_id:
        return request("search", suburb.id, "discovery", suburb.value * weights.search, suburb)
    if use_locator:
        return request("locate", suburb.id, "discovery", suburb.value * weights.locate, suburb)
    return request("listing_search", suburb.id, "discovery", suburb.value * weights.search, suburb)


def roster(agency: int, value: float, weights: Weights) -> Request:
    return request("agency", agency, "processor", value * weights.roster, AgencyArgs(agency))


def listings(agency: int, value: float, weights: Weights) -> Request:
    return request("listings", agency, "processor", value * weights.listings, AgencyArgs(agency))


def agent(args: AgentArgs, value: float, weights: Weights) -> Request:
    return request("agent", args.agent, "processor", value * weights.agent, args)


def agency_value(
    place_value: float, *, name: str, agents: int, listings: int, tiers: Mapping[str, int]
) -> float:
    """The value of its best suburb, raised a little for brand, size and listings."""
    standing = (
        0.5 * tier_of(name, tiers) / 10
        + 0.25 * min(agents / _LARGE_ROSTER, 1)
        + 0.25 * min(log1p(listings) / log1p(_MANY_LISTINGS), 1)
    )
    return place_value * (1 + _MOST_AGENCY_BONUS * standing)


def again(request: Request, *, after: int, weight: float) -> Request:
    """Reopens work whose last pass began with the token `after`; 0 if it has had none."""
    priority = round(request.priority * weight, 9)
    return msgspec.structs.replace(request, priority=priority, revision=after and after + 1)


def request(kind: str, id: str | int, service: str, priority: float, args: Struct) -> Request:
    return Request(
        kind=kind,
        id=str(id),
        service=service,
        budget=BUDGET,
        priority=round(priority, 9),
        args=msgspec.to_builtins(args),
    )
