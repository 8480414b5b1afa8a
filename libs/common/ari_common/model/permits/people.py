"""Tells businesses from private people, whose names are never published."""

import re

from ari_common.model.permits.records import Contractor, People

OWNER_BUILDER = "Owner-builder"

_BUSINESS = re.compile(
    r"\b(l\.?l\.?[cp]|inc|incorporated|corp|corporation|company|ltd|pllc|co\.?$|group|enterprises"
    r"|services?|systems|solutions|associates|industries|construction|contract(ing|ors)|builders"
    r"|homes|remodeling|restoration|roofing|electric(al)?|plumbing|mechanical|heating|cooling|hvac"
    r"|air conditioning|solar|energy|pools|fence|fencing|signs|concrete|masonry|demolition)\b",
    re.IGNORECASE,
)


def is_business(name: str) -> bool:
    return bool(_BUSINESS.search(name))


def public_contractor(contractor: Contractor, people: People) -> Contractor:
    """People often take out their own permits. A business often applies for its client's."""
    is_unlicensed_person = not (contractor.license_number or is_business(contractor.name))
    if (
        _is_among(contractor.name, people.owner)
        or _is_among(contractor.person, people.owner)
        or (is_unlicensed_person and _is_among(contractor.name, people.applicant))
    ):
        return Contractor(name=OWNER_BUILDER)
    return contractor


def _is_among(name: str | None, names: str | None) -> bool:
    words = set(re.findall(r"\w\w+", (name or "").casefold())) - {"owner", "builder"}
    return bool(words) and words <= set(re.findall(r"\w+", (names or "").casefold()))
