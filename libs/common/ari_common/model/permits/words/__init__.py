"""The words that a permit's text may publish. Any other word may be someone's name."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from string import ascii_lowercase

from ari_common.model.permits.words import english, names, work

# What a word is. These are bits, since "pool" is both of the work and a rare name.
PLAIN, WORK, PERSON, INITIAL, RARE_NAME, SURNAME, UNKNOWN = 0, 1, 2, 4, 8, 16, 32

# As in "a 2 x 4 w/ bolts". They are initials only before a full stop.
LETTER_WORDS = frozenset("awx")
PHRASES = frozenset(tuple(phrase.split()) for phrase in names.PHRASES.split(","))
STOREYS = frozenset(tuple(phrase.split()) for phrase in names.STOREYS.split(","))
LISTED_NAMES = frozenset((names.SURNAMES + names.RARE_NAMES).split())

_PREFIXES = ("", "re", "un", "pre")
_ONE_SHORT_SYLLABLE = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$")


@lru_cache(maxsize=100_000)
def kind_of(word: str) -> int:
    """`word` is in lower case, and may have digits in it, as 200amp and 2x4 have."""
    known = _known()
    if word in known:
        return known[word]
    if not word.isascii():
        return UNKNOWN
    if word.isdigit():
        return WORK if len(word) <= 3 else PLAIN
    kind = PLAIN
    for letters in re.findall(r"\D+", word.removesuffix("'s")):
        kind |= known.get(letters, UNKNOWN)
    if kind & (UNKNOWN | SURNAME):
        return UNKNOWN
    if word.endswith("'s"):
        return UNKNOWN if kind & RARE_NAME else kind
    return WORK | (kind & RARE_NAME)


@cache
def _known() -> dict[str, int]:
    """Almost any English word is a name somewhere, so it is taken for a rare one."""
    kinds: dict[str, int] = {}
    # A later list wins.
    for kind, words in (
        (RARE_NAME, _verbs(english.VERBS) | _nouns(english.OTHERS) | {*english.IRREGULAR.split()}),
        (PLAIN, {*english.SMALL.split(), *LETTER_WORDS}),
        (INITIAL, {*ascii_lowercase} - LETTER_WORDS),
        (WORK, _verbs(work.VERBS) | _nouns(work.THINGS + work.MEASURES + work.ABBREVIATIONS)),
        (PERSON, _nouns(english.PEOPLE)),
    ):
        kinds |= dict.fromkeys(words, kind)
    kinds |= {word: kinds[word] | RARE_NAME for word in _nouns(names.RARE_NAMES) & kinds.keys()}
    kinds |= dict.fromkeys(_nouns(names.SURNAMES), SURNAME)
    return kinds | dict.fromkeys(names.ACCIDENTS.split(), UNKNOWN)


def _nouns(words: str) -> set[str]:
    return {form for noun in words.split() for form in _noun_forms(noun)}


def _verbs(words: str) -> set[str]:
    return {form for verb in words.split() for form in _verb_forms(verb)}


def _noun_forms(noun: str) -> tuple[str, ...]:
    if len(noun) < 3:
        return (noun,)
    if noun.endswith(("s", "x", "z", "ch", "sh")):
        return noun, noun + "es"
    return noun, re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def _verb_forms(verb: str) -> Iterator[str]:
    """Some of these are not English, which does no harm unless they spell a name."""
    stems = [verb.removesuffix("e")]
    if _ONE_SHORT_SYLLABLE.search(verb):
        stems.append(verb + verb[-1])
    forms = [*_noun_forms(verb)]
    for stem in stems:
        forms += stem + "ing", re.sub(r"(?<=[^aeiou])y$", "i", stem) + "ed"
    return (prefix + form for prefix in _PREFIXES for form in forms)


LONE_NAMES = frozenset(_nouns(names.RARE_NAMES + names.PLAIN_NAMES) - _nouns(names.SUBJECTS))
"""These are taken for names where they stand alone in prose."""
