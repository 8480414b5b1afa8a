"""Domain has no brand field, so an agency's brand is read from its name."""

from collections.abc import Mapping
from functools import lru_cache

from ari_common.text import slug_words

INDEPENDENT_TIER = 3
DEFAULT_TIERS = {
    brand: tier
    for tier, brands in {
        10: ("Ray White", "LJ Hooker"),
        9: ("McGrath", "Belle Property", "Barry Plant"),
        8: ("Harcourts", "Century 21", "Raine & Horne"),
        7: ("Richardson & Wrench", "PRD", "First National"),
        6: ("Elders", "Laing+Simmons", "Jellis Craig", "Marshall White"),
    }.items()
    for brand in brands
}


def brand_of(agency_name: str, own_tiers: Mapping[str, int]) -> str | None:
    """The brand whose words come first in the name. "McGraths Hill Realty" has none."""
    words = _words(agency_name)
    phrases = [
        "".join(words[start:end])
        for start in range(len(words))
        for end in range(len(words), start, -1)
    ]
    brands = _by_letters(*own_tiers)
    return next((brands[phrase] for phrase in phrases if phrase in brands), None)


def tier_of(agency_name: str, own_tiers: Mapping[str, int]) -> int:
    """`own_tiers` are the operator's, which are added to the defaults."""
    brand = brand_of(agency_name, own_tiers)
    return {**DEFAULT_TIERS, **own_tiers}[brand] if brand else INDEPENDENT_TIER


@lru_cache(maxsize=8)
def _by_letters(*own: str) -> Mapping[str, str]:
    return {"".join(_words(brand)): brand for brand in (*DEFAULT_TIERS, *own)}


@lru_cache(maxsize=1024)
def _words(name: str) -> tuple[str, ...]:
    """Without "and", so that "Laing+Simmons" and "Laing and Simmons" agree."""
    return tuple(word for word in slug_words(name)[:20] if word != "and")
