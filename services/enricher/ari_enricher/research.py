"""Keeps those of a model's claims that a cited page makes about this person at this agency."""

import html
import re

from ari_common import text
from ari_common.model.events.content import Finding
from ari_common.text import slugify
from ari_enricher.providers.base import Citation, Reply

_MOST_FINDINGS = 20
_MOST_YEARS = 70
_CLAIM = re.compile(
    r"^\W*(years_experience|language|specialisation|award)\W*:[ *]*(.{1,100}?)[ .]*$", re.MULTILINE
)
# What a quote must also say, so that "French doors" is no language.
_CUES = {
    "years_experience": r"experience|industry|career|real-estate",
    "language": r"speak|spoken|fluen|language|lingual",
    "specialisation": r"speciali|focus|expert",
    "award": r"award|won|winner|named|recogni",
}
# How a page speaks of its own subject.
_THE_PERSON = r"he|she|his|her|i|my"
# A quote with any of these may deny the claim, or make it of somebody else.
_DOUBT = re.compile(
    r"\b(not|never|no|cannot|(do|does|did|is|was|has|have|ca)nt|learning|nomin\w+|finalists?"
    r"|shortlisted|combined|together|we|our|they|their|team|assistant|colleagues?|partner|husband"
    r"|wife|father|mother|son|daughter|brother|sister)\b"
)


def findings(reply: Reply, *, name: str, agency: str) -> list[Finding]:
    sources = [source for source in map(_cleaned, reply.citations) if source]
    about_them = [source for source in sources if _is_about(source, name, agency)]
    kept: dict[tuple[str, str], Finding] = {}
    for field, said in _CLAIM.findall(reply.text):
        value = _value(field, text.one_line(said))
        source = next((s for s in about_them if value and _states(s.quote, field, value)), None)
        if value and source:
            slot = "" if field == "years_experience" else slugify(str(value))
            kept.setdefault((field, slot), Finding(field, value, source.url, source.quote))
    return list(kept.values())[:_MOST_FINDINGS]


def _cleaned(source: Citation) -> Citation | None:
    url = text.web_url(source.url)
    return Citation(url, source.title, text.one_line(html.unescape(source.quote))) if url else None


def _is_about(source: Citation, name: str, agency: str) -> bool:
    """The quote names them, or else it is from their own page and speaks of its subject."""
    if not any(_has(words, agency) for words in (source.title, source.quote, source.url)):
        return False
    # To name Jo Lee Realty is not to name Jo Lee.
    title, quote = (_slug(w).replace(_slug(agency), "agency") for w in (source.title, source.quote))
    speaks_of_subject = re.search(rf"\b({_THE_PERSON}|{_slug(name).split('-')[0]})\b", quote)
    return _has(quote, name) or (_has(title, name) and bool(speaks_of_subject))


def _value(field: str, said: str) -> str | int | None:
    if field != "years_experience":
        return said
    years = re.fullmatch(r"([0-9]{1,2})\+?( years?)?", said)
    return int(years[1]) if years and int(years[1]) <= _MOST_YEARS else None


def _states(quote: str, field: str, value: str | int) -> bool:
    words = _slug(quote)
    if _DOUBT.search(words):
        return False
    if field == "years_experience":
        # Not the 5 of "2.5 years".
        stated = re.search(rf"(?<!\d-)\b{value}-years?\b(?!-old|-ago)", words) is not None
    else:
        stated = _has(quote, str(value))
    return stated and re.search(_CUES[field], words) is not None


def _has(words: str, phrase: str) -> bool:
    return bool(_slug(phrase)) and f"-{_slug(phrase)}-" in f"-{_slug(words)}-"


def _slug(words: str) -> str:
    """The same for a straight apostrophe as for a curly one. A possessive is a word of its own."""
    return slugify(re.sub(r"'(?!s\b)", "", words.replace("\u2019", "'")))
