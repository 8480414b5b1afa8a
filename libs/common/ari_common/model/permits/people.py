"""Tells businesses from private people, whose names are never published."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ari_common.model.permits.contacts import without_emails
from ari_common.model.permits.names import license_key
from ari_common.model.permits.records import Contractor, People, Permit
from ari_common.model.permits.words.names import AROUND_NAMES
from ari_common.text import slug_words

OWNER_BUILDER = "Owner-builder"

_OTHER_PEOPLE = "Inspectors and staff"
_BUSINESS = re.compile(
    r"\b(l\.?l\.?[cp]|inc|incorporated|corp|corporation|company|ltd|pllc|co\.?$|group|enterprises"
    r"|services?|systems|solutions|associates|industries|construction|contract(ing|ors)|builders"
    r"|homes|remodeling|restoration|roofing|electric(al)?|plumbing|mechanical|heating|cooling|hvac"
    r"|air conditioning|solar|energy|pools|fence|fencing|signs|concrete|masonry|demolition"
    r"|engineering|excavating|exteriors|development|properties|holdings|partners|landscaping"
    r"|paving|painting|renovations|improvements?|refrigeration|sprinklers?|windows|awnings?"
    r"|const|constr|bldrs|plbg|htg|elec|air|a/c|spas?|(?<=& )sons?|lp$|installations?|rooter"
    r"|doors|sign|carpentry|drywall|aluminum|insulation|elevator|fire protection|security"
    r"|centers?|ctr|apartments|school district|condominiums?|association|university"
    r"|(city|county|town|state|church|bank) of)\b",
    re.IGNORECASE,
)
_OWNER = re.compile(r"\b(home ?)?owner|\bself\b|\bo/b\b", re.IGNORECASE)
_NAME_LABEL = re.compile(
    r"owner|applicant|tenant|occupant|resident(?!ial)|contact|agent|architect|engineer|designer"
    r"|buyer|seller|lessee|customer|person|sign(ature|ed|er)|\bby\b|name"
    r"|permittee|holder|taxpayer|purchaser|grantee|client|issued.?to(?!t)",
    re.IGNORECASE,
)
_OTHER_LABEL = re.compile(
    r"addr|street|city|(?<!e)state|zip|postal|country|county|type|role|title|date|occupied|licen"
    r"|project|subdivision|desc|status|class|\buse\b|categ|material|zon(e|ing)|neighbo|district",
    re.IGNORECASE,
)
# Words of the last list, where they leave the label a name's.
_WITH_A_NAME = re.compile(
    r"(project|title).?(?=owner|contact|applicant|holder)"
    r"|(name|owner|applicant)s?[ _]?(and|[&/,])[ _]?(mailing.)?addr",
    re.IGNORECASE,
)
# Portals run a name and its mailing address together.
_ADDRESS = re.compile(r"(\bp\.? ?o\.? box )?\d+.*?(\b\d{5}(-\d{4})?\b|$)", re.IGNORECASE)
_PHONE_LABEL = re.compile("phone|mobile|cell|fax", re.IGNORECASE)
_LIKE_A_NAME = re.compile(r"[^\W\d_]+(?:[ ,.'-]+[^\W\d_]+){1,3}\.?")
WORD = re.compile(r"[^\W\d_](?:['\u2019\u0300-\u036f]?[^\W\d_])*[\u0300-\u036f]?")


@lru_cache(maxsize=4096)
def is_business(name: str) -> bool:
    return bool(_BUSINESS.search(name))


def is_licensed(contractor: Contractor) -> bool:
    return license_key(contractor.license_number) is not None


def public_contractor(contractor: Contractor, people: People) -> Contractor:
    """People often take out their own permits. A business often applies for its client's."""
    owners = [people.owner, *[v for k, v in people.fields.items() if _names_an_owner(k)]]
    is_owner, is_firm = _standing(contractor)
    if not is_firm:
        owners.append(people.applicant)
    if is_owner or _is_among(contractor.name, owners) or _is_among(contractor.person, owners):
        return Contractor(name=OWNER_BUILDER)
    return contractor


@lru_cache(maxsize=4096)
def is_name_label(label: str) -> bool:
    return bool(_NAME_LABEL.search(label)) and not is_other_label(label)


@lru_cache(maxsize=4096)
def is_other_label(label: str) -> bool:
    """Whether it is plainly for something else than a name, as "Owner City" is."""
    return bool(_OTHER_LABEL.search(_WITH_A_NAME.sub("", label)))


def is_phone_label(label: str) -> bool:
    return bool(_PHONE_LABEL.search(label))


def may_be_name(label: str, value: str) -> bool:
    """Some adapters keep every value that they do not know among the personal ones."""
    return bool(_LIKE_A_NAME.fullmatch(value)) and not is_other_label(label)


def people_of(permit: Permit) -> People:
    """Only the values that name or reach someone, wherever in the permit they are."""
    fields = {k: v for k, v in permit.fields.items() if is_name_label(k)} | {
        label: value
        for label, value in permit.people.fields.items()
        if is_name_label(label) or is_phone_label(label) or may_be_name(label, value)
    }
    others = [c.person for c in permit.contractors] + [i.inspector for i in permit.inspections]
    if persons := _each_once(*others):
        fields[_OTHER_PEOPLE] = persons
    return People(owner=permit.people.owner, applicant=permit.people.applicant, fields=fields)


def together(one: People, other: People) -> People:
    fields = {k: _each_once(v, other.fields.get(k)) or "" for k, v in one.fields.items()}
    return People(
        owner=_each_once(one.owner, other.owner),
        applicant=_each_once(one.applicant, other.applicant),
        fields=other.fields | fields,
    )


def _each_once(*values: str | None) -> str | None:
    parts = (part for value in values if value for part in value.split("; "))
    return "; ".join(dict.fromkeys(parts)) or None


def names_in(text: str) -> Iterator[str]:
    for part in without_emails(text, ";").split(";"):
        yield from filter(str.strip, _ADDRESS.sub(";", part).split(";"))


@lru_cache(maxsize=16_384)
def name_words(name: str) -> frozenset[str]:
    """Without initials, titles and the like."""
    return frozenset(w for w in map(folded, WORD.findall(name)) if len(w) > 1) - AROUND_NAMES


@lru_cache(maxsize=20_000)
def folded(word: str) -> str:
    """The same with or without capitals, accents and apostrophes."""
    return "".join(slug_words(word))


@lru_cache(maxsize=16_384)
def _standing(contractor: Contractor) -> tuple[bool, bool]:
    """Whether it says that it is the owner, and whether it is plainly in business."""
    said = f"{contractor.name} {contractor.license_type} {contractor.license_number}"
    return bool(_OWNER.search(said)), is_licensed(contractor) or is_business(contractor.name)


@lru_cache(maxsize=4096)
def _names_an_owner(label: str) -> bool:
    return "owner" in label.casefold() and not is_other_label(label)


@lru_cache(maxsize=100_000)
def _words_of_names(text: str) -> tuple[str, ...]:
    return tuple(name_words(" ".join(names_in(text))))


def _is_among(name: str | None, others: list[str | None]) -> bool:
    """A middle name or a trade may be added, and a first name cut short."""
    if not name:
        return False
    words = name_words(name)
    shared: set[str] = set()
    for other in filter(None, others):
        shared.update(words.intersection(_words_of_names(other)))
    if not shared or shared == words:
        return bool(shared)
    names = [found for other in others if other for found in names_in(other)]
    personal = name_words(" ".join(found for found in names if not is_business(found)))
    alike = {w for w in words for p in personal if w.startswith(p) or p.startswith(w)}
    return bool(words & personal) and len(alike) > 1
