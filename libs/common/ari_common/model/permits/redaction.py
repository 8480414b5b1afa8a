"""Publishes the words of a permit's text that are known not to be names, and removes the rest."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, permutations

from ari_common.model.permits.contacts import without_emails, without_phones
from ari_common.model.permits.layout import layout_of, mentions
from ari_common.model.permits.people import WORD, folded, is_business, name_words
from ari_common.model.permits.words import (
    PHRASES,
    PLAIN,
    RARE_NAME,
    STOREYS,
    SURNAME,
    UNKNOWN,
    WORK,
    kind_of,
)
from ari_common.model.permits.words.text import Form, Text

_SHORT_CODE = 4
_DIGITS_OF_A_RECORD = 5


class Redactor:
    """For one permit.

    `names` are its people's, and `guesses` may be. `phones` and `ids` are as `without_phones`
    takes them.
    """

    def __init__(
        self,
        names: Iterable[str],
        guesses: Iterable[str],
        phones: set[str],
        ids: set[str],
        address: str | None,
    ) -> None:
        self._phones, self._ids = phones, ids
        self._people = [_spellings(name) for name in names if not is_business(name)]
        self._personal = frozenset[str]().union(*self._people)
        self._people += filter(_has_unknown_word, map(name_words, guesses))
        self._own = self._personal.union(*self._people)
        self.address = address and self._address(self.contacts(address))

    def text(self, text: str, form: Form = "prose") -> str:
        text = self.contacts(text)
        words = _read(text, form)
        if not (words.may_hold_a_name() or self._is_in(words)):
            return text
        self._mark_people(words)
        for n, word in enumerate(words.words if form == "label" else ()):
            if words.kinds[n] & SURNAME and self._personal & _keys(word):
                words.kinds[n] = UNKNOWN
        for n in mentions(self.address or "", words):
            words.kinds[n] = PLAIN
        # A name may have been all that showed a number to be a phone.
        return self.contacts(words.without_names())

    def label(self, text: str) -> str:
        return self.text(text, "label")

    def value(self, text: str) -> str:
        return self.text(text, "value")

    def contacts(self, text: str) -> str:
        return without_phones(without_emails(text), self._phones, self._ids)

    def code(self, text: str, *, is_zone: bool = False) -> str:
        """For a parcel id or a licence, whose letters are no words and whose digits no phone."""
        text = without_phones(without_emails(text), self._phones, self._ids, only_known=True)
        if not WORD.search(text):
            return text
        words, proper = _read(text), set[int]()
        parts = list(_parts(words))
        for part in parts:
            written = words.written(part)
            if (is_zone and len(parts) == 1) or _digits(written):
                proper.update(
                    n for n in part if _is_of_a_code(words.written(range(n, n + 1)), written)
                )
            elif len(part) == 1 and _goes_with_a_number(words, part.start):
                words.kinds[part.start] = RARE_NAME
        return self._with_proper_names(words, proper)

    def number(self, number: str) -> str:
        """It identifies the permit, so it loses nothing that a portal may have put there."""
        words = Text(number)
        if not self._is_in(words):
            return number
        every = range(len(words.words))
        first = next((n for n in every if _digits(words.words[n])), 0)
        codes = {n for n, w in enumerate(words.words) if n < first or len(w) < 3 or _digits(w)}
        return self._with_proper_names(words, every, codes)

    def is_clean(self, link: str) -> bool:
        kept = without_phones(without_emails(link), self._phones, self._ids, only_known=True)
        if self._is_in(words := Text(kept)):
            kept = self._with_proper_names(words, range(len(words.words)))
        return kept == link

    def _address(self, text: str) -> str:
        layout = layout_of(text)
        return self._with_proper_names(_read(text), layout.proper, layout.places, layout.named)

    def _with_proper_names(
        self,
        words: Text,
        proper: Collection[int],
        places: Collection[int] = (),
        streets: Collection[int] = (),
    ) -> str:
        """No list could hold the words of `proper`, so there only the permit's people go.

        A place may share one word with a person's name, and a street any number.
        """
        for n in proper:
            is_own = kind_of(words.words[n]) & UNKNOWN and self._personal & _keys(words.words[n])
            words.kinds[n] = UNKNOWN if is_own and n not in places else PLAIN
        self._mark_people(words, proper)
        for n in streets:
            words.kinds[n] = PLAIN
        return words.without_names()

    def _is_in(self, words: Text) -> bool:
        return bool(self._own) and not all(map(self._own.isdisjoint, map(_keys, words.words)))

    def _mark_people(self, words: Text, proper: Collection[int] = ()) -> None:
        """Each word of a person's name is a step nearer to being one. Two together are one."""
        if not self._is_in(words):
            return
        keys = [_keys(word) & self._own for word in words.words]
        for n, kind in enumerate(words.kinds):
            if keys[n] & self._personal and n not in proper and not kind & UNKNOWN:
                words.kinds[n] = SURNAME if kind & (RARE_NAME | SURNAME) else kind | RARE_NAME
        for n, (one, other) in enumerate(pairwise(keys)):
            is_pair = one != other and any(one & name and other & name for name in self._people)
            if is_pair and words.may_be_one_name(n + 1):
                words.kinds[n] = words.kinds[n + 1] = UNKNOWN


def _read(text: str, form: Form = "value") -> Text:
    words = Text(text, form)
    words.allow(STOREYS, WORK)
    words.allow(PHRASES, RARE_NAME)
    words.mark_names()
    return words


def _parts(code: Text) -> Iterator[range]:
    """The words between its spaces."""
    starts = [n for n, gap in enumerate(code.gaps[:-1]) if n == 0 or " " in gap]
    return (range(*ends) for ends in pairwise([*starts, len(code.words)]))


def _is_of_a_code(word: str, part: str) -> bool:
    """Its letters are few and not written as a name, or begin a record's number: BLDRES-24-001."""
    if _digits(part) >= _DIGITS_OF_A_RECORD and part.startswith(word) and word.isupper():
        return True
    return all(
        len(letters) <= 2 or (len(letters) <= _SHORT_CODE and not letters.istitle())
        for letters in WORD.findall(word)
    )


def _goes_with_a_number(code: Text, n: int) -> bool:
    """As in "CGC 1500001" and "4 AB"."""
    word = code.written(range(n, n + 1))
    before, after = ["", *code.words, ""][n : n + 3 : 2]
    is_suffix = before[-1:].isdigit() and len(word) <= 2 and word.isupper()
    return is_suffix or (after[:1].isdigit() and _is_of_a_code(word, word))


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))


@lru_cache(maxsize=100_000)
def _keys(word: str) -> frozenset[str]:
    """The words of a name that it may spell, with digits, or as a possessive or a plural."""
    keys = {folded(part) for part in WORD.findall(word)}
    return frozenset(
        keys | {key[:-1] for key in keys if key.endswith("s") and (len(key) > 4 or "'" in word)}
    )


def _has_unknown_word(words: frozenset[str]) -> bool:
    return any(kind_of(word) & UNKNOWN for word in words)


def _spellings(name: str) -> frozenset[str]:
    """With O'Marrow as Marrow, and with two words run together, as in a user name."""
    words = name_words(name) | name_words(re.sub(r"['\u2019]", " ", name))
    joined = map("".join, permutations(words, 2)) if len(words) < 8 else ()
    return words.union(joined)
