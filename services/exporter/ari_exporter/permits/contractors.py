"""Which permits are one business's, and its page."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from ari_common.model.permits.format import Contractor, ContractorPage, Mention
from ari_common.model.permits.names import fingerprint, license_key
from ari_common.model.permits.people import is_business
from ari_common.text import slugify

PERMITS_LISTED = 500
# A licence that more businesses than this share at one portal is a placeholder.
MOST_NAMES = 3
_OTHER_NAMES_LISTED = 10
_LEGAL_WORDS = {"the", "and", "llc", "inc", "incorporated", "corp", "corporation", "co", "company"}

# For a portal and a licence that it writes with several names, the first word of the usual one.
UsualWords = Mapping[tuple[str, str], str]


class Job(NamedTuple):
    """One contractor's part in one permit."""

    contractor: Contractor
    county: str
    tags: list[str]
    permit: Mention


def long_license(contractor: Contractor) -> str | None:
    """A short number is a town's own, and may be a plumber's as well as a roofer's."""
    key = license_key(contractor.license_number) or ""
    digits = len(re.sub(r"\D", "", key).lstrip("0"))
    is_long = key.isascii() and digits >= (6 if key.isdigit() else 4)
    return key if is_long and is_business(contractor.name) else None


def first_word(contractor: Contractor) -> str:
    return _plain_name(contractor.name).partition("-")[0][:40]


def usual_words(uses: Iterable[tuple[str, Contractor, int]]) -> UsualWords:
    """`uses` say how many permits of a portal name a contractor."""
    words: dict[tuple[str, str], Counter[str]] = {}
    for portal, contractor, count in uses:
        if licence := long_license(contractor):
            words.setdefault((portal, licence), Counter())[first_word(contractor)] += count
    return {
        licence: min(counts, key=lambda word: (-counts[word], word))
        for licence, counts in words.items()
        if 1 < len(counts) <= MOST_NAMES
    }


def slug_of(contractor: Contractor, county: str, portal: str, usual: UsualWords) -> str | None:
    """Two portals may give one number to strangers, so there the names must begin alike too."""
    if not is_business(contractor.name):
        return None
    if licence := long_license(contractor):
        return f"{usual.get((portal, licence)) or first_word(contractor)}-{licence.lower()}"
    name = _plain_name(contractor.name)
    return f"{name[:60]}-{fingerprint(county, name, license_key(contractor.license_number))}"


def page_of(slug: str, url: str | None, jobs: Iterable[Job]) -> tuple[ContractorPage, Counter[str]]:
    """`jobs` come newest first. With the page come its permits' counts by county."""
    names, counties, tags = Counter[str](), Counter[str](), Counter[str]()
    listed: list[Mention] = []
    number = kind = first_day = None
    for job in jobs:
        names[job.contractor.name] += 1
        counties[job.county] += 1
        tags.update(job.tags)
        if not number and license_key(job.contractor.license_number):
            number = job.contractor.license_number
        kind, first_day = kind or job.contractor.license_type, job.permit.day or first_day
        if len(listed) < PERMITS_LISTED:
            listed.append(job.permit)
    name, *others = (name for name, _ in names.most_common(_OTHER_NAMES_LISTED + 1))
    page = ContractorPage(
        *(slug, name, number, names.total()),
        license_type=kind,
        other_names=others,
        counties=sorted(counties),
        tags=dict(tags.most_common()),
        first_day=first_day,
        last_day=listed[0].day,
        url=url,
        permits=listed,
    )
    return page, counties


@lru_cache(maxsize=20_000)
def _plain_name(name: str) -> str:
    words = slugify(re.sub(r"[.']", "", name)).split("-")
    return "-".join(word for word in words if word not in _LEGAL_WORDS) or "x"
