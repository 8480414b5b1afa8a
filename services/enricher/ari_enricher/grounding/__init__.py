"""Checks a text against its facts. It errs towards rejecting, which costs only a call."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ari_common.model.facts import Facts
from ari_enricher.grounding import figures, names

_LINK = re.compile(
    r"\w+://\S*|\bwww\.\S+|\S+@\S+|(?<!\w)@\w+|\b[\w-]+(?:\.[a-z]{2,})+\b"
    r"|(?:\+61|\(?\b0\d\)?|\b1[38]00)(?:[ -]?\d){6,}"
)
_MARKUP = re.compile(r"[<>{}\[\]`*]|^#|\b\w+_\w+\b", re.MULTILINE)
_HONOURS = re.compile(
    r"\b(award|prize|medal|accolade|honou?r|finalist|winn|won\b|voted|accredit|certifi|licen[cs]ed"
    r"|renown|acclaim|of the year|number one|no\. ?1|five.star|top.(?:rated|perform|sell|agen)"
    r"|(?:market.)?leading\b|trusted|highly.(?:rated|regarded)|record.(?:break|price)|best.known"
    r"|\bbest (?:agen|in\b))|#1",
    re.IGNORECASE,
)
_ATTRIBUTION = re.compile(
    r"\b(bio|biography|profile|own (account|words)|according to|says|describes|claims|reports)\b",
    re.IGNORECASE,
)
_RECENT = re.compile(r"\b(past|last|previous) (12|twelve|year)|\brecent|\bthis year", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?!\d)")
# The words by which a text speaks of a fact, whether or not it gives the figure.
_TOPICS = {
    name: re.compile(words, re.IGNORECASE)
    for name, words in {
        "sales": r"\bsales|\bsold|\bsell(?!er)|transaction|\ba sale|record|activ|bus[iy]",
        "priced_sales": r"price",
        "lead_sales": r"\blead\b|\bled\b|\bfirst",
        "joint_sales": r"joint|colleague|shared|support",
        "median_price": r"price|\$|afford|premium|prestige|expensive|costly|cheap|luxury|-end\b",
        "median_days_on_market": r"\bday|quick|fast|slow|week",
        "for_sale": r"for sale|listing|stock|on the market",
        "for_rent": r"rent|leas|landlord|tenant|listing",
        "agent_count": r"agents|team|staff|small|large",
        "agency_count": r"agencies|choice",
        "population": r"population|residents|people",
        "list_is_complete": r"complete|more|growing|partial",
    }.items()
}


class Objection(Struct, frozen=True):
    """`words` may be about a person, so only the `cause` is ever recorded."""

    cause: str
    words: str


def objection(text: str, facts: Facts) -> Objection | None:
    return next(_objections(text, facts), None)


def relied_on(text: str, facts: Facts) -> list[str]:
    """The facts that the text may rest on. When in doubt about one, it is included."""
    plain = names.masked(text, facts)
    quoted = figures.quoted(plain, facts)
    return [
        name
        for name in facts
        if name not in _TOPICS or name in quoted or _TOPICS[name].search(plain)
    ]


def _objections(text: str, facts: Facts) -> Iterator[Objection]:
    # A name is not a claim, even if it is Century 21 or Award Realty.
    plain = names.masked(text, facts)
    # Even one from the bio, or a bio could put any link it liked in the directory's own voice.
    yield from (Objection("link", found[0]) for found in _LINK.finditer(plain))
    yield from (Objection("markup", found[0]) for found in _MARKUP.finditer(plain))
    yield from (Objection("award", words) for words in _unearned(plain, facts.get("bio") or ""))
    if "period_end" in facts:
        yield from (Objection("period", found[0]) for found in _RECENT.finditer(plain))
    for figure in figures.unsupported(plain, facts):
        yield Objection("year" if figure.is_year else "figure", figure.words)
    yield from (Objection("name", word) for word in names.unknown(plain, facts))


def _unearned(text: str, bio: str) -> Iterator[str]:
    """Praise from a bio must be given as the bio's, or a bio could have the directory say it."""
    claimed = _honours(bio)
    for sentence in _SENTENCE_END.split(text):
        yield from _honours(sentence) - (claimed if _ATTRIBUTION.search(sentence) else set())


def _honours(text: str) -> set[str]:
    return {found[0].casefold() for found in _HONOURS.finditer(text)}
