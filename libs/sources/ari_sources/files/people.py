"""The names and contact details of people and agencies."""

import re
from functools import lru_cache

from ari_common.model.contacts import email_address, phone_number
from ari_common.text import web_url
from ari_sources.files.names import ordinary_case, read_name
from ari_sources.files.values import needed, words

Name = tuple[str, str]
"""First and last. One of them may be empty."""

_PARTICLES = {"da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la", "le", "st"}
_PARTICLES |= {"ten", "ter", "van", "von"}
_NOBODY = {"unknown", "tba", "tbc", "tbd", "vacant", "no agent", "not known", "not applicable"}
_TITLE = re.compile(r"(mr|mrs|ms|miss|mx|dr)\b\.? ?", re.IGNORECASE)
_SUFFIX = re.compile(r",? (jn?r|sn?r|ii|iii|oam|lrea)\.?$", re.IGNORECASE)
_BETWEEN_PEOPLE = re.compile(r" ?[,;/|&+] ?| and ", re.IGNORECASE)
_NOT_ONLY_A_NAME = re.compile(
    r"[@<>]|\d{4}|\)$| - "
    r"|\b(principal|director|manager|agent|consultant|auctioneer|team|department|office|pty)\b"
    r"|, ?(licensee|partner|owner|associate|assistant|sales|cea|mba|jp|areiv?)\b",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"((grand |sub ?)?totals?|count|average|end of \w+)\W*[\d, ]*(rows|records)?\W*"
    r"|(source|notes?|total)s?:.*|(generated|exported|printed)( (on|by|at|from)\b|:| \d).*"
    r"|page \d.*|\(?[\d,]+ (rows|records)\b.*|[#*].*",
    re.IGNORECASE,
)


def agency_name(text: str) -> str:
    """The case is kept, since capitals are often initials."""
    if _FOOTER.fullmatch(text):
        raise ValueError("looks like a total or a note, not a name")
    if words(text) in _NOBODY:
        raise ValueError("is not a name")
    return read_name(text)


def names(full: str, first: str, last: str) -> list[Name]:
    """The people that a row's name cells give. "Pat and Sam Lee" work, and stay, as one."""
    full, first, last = (_name(text) for text in (full, first, last))
    if full and last and not first and words(last) not in words(full):
        first = full  # A column headed "Name" beside one headed "Surname".
    if (first and last) or not full:
        return [(first, last)] if first or last else []
    parts = [part for part in _BETWEEN_PEOPLE.split(full) if part]
    # "Di Stefano, Maria" is one person, though Di and Van are given names too.
    if all(" " in part for part in parts):
        if full.count(",") == len(parts) - 1 == 1 and not _is_full_name(parts[0]):
            raise ValueError(f"name {full[:60]!r} may be one person or two; put a / between two")
        return [_split(ordinary_case(part)) for part in parts]
    return [_split(full)]


def position(text: str) -> str:
    if _TITLE.fullmatch(text):
        raise ValueError("is a form of address, not a job")
    return read_name(text)


@lru_cache(maxsize=4096)
def phone(text: str) -> str:
    if number := phone_number(text):
        return number
    raise ValueError("is not one phone number with its area code")


def email(text: str) -> str:
    if address := email_address(text):
        return address
    raise ValueError("is not one email address")


def link(text: str) -> str:
    is_file_name = re.fullmatch(r"[^/]+\.(jpe?g|png|gif|webp|svg|mp4)", text, re.IGNORECASE)
    if not is_file_name and (url := web_url(text)):
        return url
    raise ValueError("is not an http or https address")


def _name(text: str) -> str:
    if not text or words(text) in _NOBODY:
        return ""
    if _NOT_ONLY_A_NAME.search(text) or _FOOTER.fullmatch(text):
        raise ValueError(f"name {text[:60]!r} is not just a person's name")
    name = ordinary_case(needed("name", text, read_name)).replace(" And ", " and ")
    title = _TITLE.match(name)
    return name[title.end() :] if title and " " in name[title.end() :] else name


def _is_full_name(text: str) -> bool:
    first, _, rest = text.partition(" ")
    return bool(rest) and first.lower() not in _PARTICLES


def _split(name: str) -> Name:
    if suffix := _SUFFIX.search(name):
        first, last = _split(name[: suffix.start()])
        return first, f"{last} {suffix[1]}".strip()
    if name.count(",") == 1:
        last, first = (ordinary_case(part.strip()) for part in name.split(","))
        return first, last
    parts = name.split()
    start = max(len(parts) - 1, 1)
    while start > 1 and parts[start - 1].lower() in _PARTICLES:
        start -= 1
    return " ".join(parts[:start]), " ".join(parts[start:])
