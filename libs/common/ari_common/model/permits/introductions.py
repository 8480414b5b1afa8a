"""Finds the names that free text presents as people's, for a record with no field for them."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from ari_common.model.permits.people import folded, is_business, name_words
from ari_common.model.permits.words import ALSO_NAMES, AROUND_NAMES, NEVER_NAMES

_WORD = r"[A-Z\u00c0-\u00de][\w'\u2019-]+"
_NAME = rf"(?P<name>{_WORD}(?:(?: [A-Z]\.?| and| &)?,? {_WORD}){{0,3}})"
_ROLE = r"(?:(?:home ?)?owners?|applicant|tenant|contact|attn)"
_REACHED = r"(?i:[ ,.:(-]|\b(?:at|on|call|ph|phone|cell)\b){1,6}(?:\d{3}\D{1,2}\d{3}\D\d{4}|\S+@)"
_JOINS = ("and", "&")
_VERBS = frozenset(("call", "text", "ask"))
_INFLECTED = re.compile(r"(?=.{8}).*(ed|ing|tion|ment)")
_MAY_INTRODUCE = re.compile(rf"\bm[rs]|{_ROLE}|residence|@|\d{{3}}\D\d{{4}}", re.IGNORECASE)


class _Cue(NamedTuple):
    """A weak one also stands beside plain words, so there a name must look like one."""

    pattern: str
    fewest_words: int
    is_after_name: bool = False
    is_weak: bool = False


_CUES = (
    _Cue(rf"\b(?:Mrs?\.?|MRS?\.?|M[sS]\.) (?={_NAME})", 1),
    _Cue(rf"\b(?i:{_ROLE}(?:'?s? name)?(?:: ?| - ))(?={_NAME})", 2),
    _Cue(rf"\b(?i:{_ROLE} is )(?!\w+(?i:ing)\b)(?={_NAME})", 2),
    _Cue(rf"\b(?i:(?:home ?)?owners?|applicant|contact),? (?=.[a-z])(?={_NAME})", 2, is_weak=True),
    _Cue(rf"\b(?i:call|contact|ask for|text|owner):? {_NAME}(?={_REACHED})", 1, is_after_name=True),
    _Cue(rf"\b(?i:for) {_NAME}(?={_REACHED})", 2, is_after_name=True),
    _Cue(rf"\b{_NAME}(?i: \({_ROLE}\))", 2, is_after_name=True),
    _Cue(rf"\b{_NAME}(?={_REACHED})", 2, is_after_name=True, is_weak=True),
    _Cue(rf"\b{_NAME} R(?:esidence|ESIDENCE)(?= ?[-:,.;(]|$)", 1, is_after_name=True, is_weak=True),
)


def introduced_in(text: str) -> Iterator[str]:
    for cue in _CUES if _MAY_INTRODUCE.search(text) else ():
        step = -1 if cue.is_after_name else 1
        for match in re.finditer(cue.pattern, text):
            # From the cue outwards, since in capitals nothing else shows where a name ends.
            name = " ".join([*takewhile(_may_be_in_name, match["name"].split()[::step])][::step])
            if _is_name(name, cue):
                yield name


def _may_be_in_name(word: str) -> bool:
    keys = {folded(word), folded(word.rpartition("-")[2])}
    return word.lower() in _JOINS or all(map(keys.isdisjoint, (AROUND_NAMES, NEVER_NAMES, _VERBS)))


def _is_name(name: str, cue: _Cue) -> bool:
    words = name_words(name)
    is_plain = words <= ALSO_NAMES or any(map(_INFLECTED.fullmatch, words))
    return len(words) >= cue.fewest_words and not (is_business(name) or (cue.is_weak and is_plain))
