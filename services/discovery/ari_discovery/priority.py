"""What each suburb is worth, from 0 to 1 before what has been learned about it."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from ari_common.model.brands import tier_of

SEARCH_VOLUME, PROPERTY_VALUE, LACK_OF_COVERAGE, STALENESS = 0.4, 0.3, 0.2, 0.1
FULLY_STALE_DAYS = 90

BIG_BRAND_TIER = 9
BIG_BRAND_BONUS = 0.2
MANY_AGENTS = 200
MANY_AGENTS_BONUS = 0.2


class Signals(Struct, frozen=True, kw_only=True):
    """`agents` and `agency_names` are what is known so far, perhaps from a neighbour's search."""

    population: int | None = None
    search_volume: int | None = None
    median_price: int | None = None
    median_mortgage: int | None = None
    days_since_search: float | None = None
    agents: int = 0
    agency_names: list[str] = []


def values(suburbs: Sequence[Signals], tiers: Mapping[str, int]) -> list[float]:
    """Each signal is divided by its largest value among these suburbs."""
    populations = _shares([suburb.population for suburb in suburbs])
    volumes = _shares([suburb.search_volume for suburb in suburbs])
    prices = _shares([suburb.median_price for suburb in suburbs])
    mortgages = _shares([suburb.median_mortgage for suburb in suburbs])
    coverages = _shares([s.agents if s.days_since_search is not None else 0 for s in suburbs])
    return [
        _learned(suburb, tiers)
        * (
            SEARCH_VOLUME * _or(volume, population)
            + PROPERTY_VALUE * _or(price, _or(mortgage, population))
            + LACK_OF_COVERAGE * (1 - _or(coverage))
            + STALENESS * _staleness(suburb.days_since_search)
        )
        for suburb, population, volume, price, mortgage, coverage in zip(
            suburbs, populations, volumes, prices, mortgages, coverages, strict=True
        )
    ]


def _shares(amounts: list[int | None]) -> list[float | None]:
    largest = max(filter(None, amounts), default=1)
    return [None if amount is None else amount / largest for amount in amounts]


def _or(share: float | None, stand_in: float | None = None) -> float:
    return (stand_in or 0) if share is None else share


def _staleness(days: float | None) -> float:
    return 1 if days is None else min(max(days, 0) / FULLY_STALE_DAYS, 1)


def _learned(suburb: Signals, tiers: Mapping[str, int]) -> float:
    big_brand = any(tier_of(name, tiers) >= BIG_BRAND_TIER for name in suburb.agency_names)
    return 1 + BIG_BRAND_BONUS * big_brand + MANY_AGENTS_BONUS * min(suburb.agents / MANY_AGENTS, 1)
