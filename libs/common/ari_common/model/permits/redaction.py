"""Publishes the words of a permit's text that are known not to be names, and removes the rest."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise, permutations

from ari_common.model.permits.contacts import REMOVED, without_emails, without_phones
from ari_common.model.permits.people import WORD, folded, is_business, name_words
from ari_common.model.permits.words import PHRASES, PLAIN, RARE_NAME, SURNAME, UNKNOWN, kind_of
from ari_common.model.permits.words.text import Spans, Text

_SUFFIX = (
    r"(?:st|street|ave?|avenue|rd|road|dr|drive|ln|lane|blvd|boulevard|ct|court|cir|circle|pl|place"
    r"|way|ter|terrace|trl|trail|pkwy|parkway|hwy|highway|loop|cv|cove)\b"
)
_STREET = re.compile(rf"\b\d+\w? (?:[\w'.-]+ ){{1,4}}?{_SUFFIX}", re.IGNORECASE)
_ODD_STREET = re.compile(r"^\d+ [\w' .]+")
_CITY = re.compile(r"[\w'.]+(?: [\w'.]+)?(?:,? [A-Za-z]{2},? \d{5}|, [A-Z]{2}$|,? \d{5}$)")
# It has a number or a kind of street, and ends at its ZIP code or where a remark begins.
_ADDRESS_PROPER = re.compile(
    rf"(?=[^(\[;*]*?(?:\d|\b{_SUFFIX})).+?"
    r"(?: [A-Z]{2},? \d{5}\b|(?=[(\[;*]|(?<=\D) - |\bc/o\b)|$)",
    re.IGNORECASE,
)
# What has a digit in it, and a few letters beside a number.
_CODE = re.compile(r"(?<!\S)(?:\S*\d\S*|[A-Za-z]{1,4}(?=\W+\d))|(?<=\d )[A-Z]{1,2}\b")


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

    def text(self, text: str) -> str:
        text = self.contacts(text)
        words = Text(text)
        if not any(kind & (UNKNOWN | SURNAME) for kind in words.kinds) and not self._is_in(words):
            return text
        words.allow(PHRASES, RARE_NAME)
        self._mark_people(words)
        words.allow(self._street_phrases, PLAIN)
        # A name may have been all that showed a number to be a phone.
        return self.contacts(words.without_names())

    def contacts(self, text: str) -> str:
        return without_phones(without_emails(text), self._phones, self._ids)

    def code(self, text: str) -> str:
        """For a parcel id or a licence, whose letters are no words and whose digits no phone."""
        text = without_phones(without_emails(text), self._phones, self._ids, only_known=True)
        if not WORD.search(text):
            return text
        return self._with_proper_names(text, [code.span() for code in _CODE.finditer(text)])

    def is_clean(self, link: str) -> bool:
        kept = without_phones(without_emails(link), self._phones, self._ids, only_known=True)
        if self._is_in(Text(kept)):
            kept = self._with_proper_names(kept, [(0, len(kept))])
        return kept == link

    def _address(self, text: str) -> str:
        proper = [found.span()] if (found := _ADDRESS_PROPER.match(text)) else []
        if proper == [(0, len(text))] and not self._is_in(Text(text)):
            return text
        cities = [city.span() for city in _CITY.finditer(text)]
        streets = [street.span() for street in _STREET.finditer(text)]
        odd = [] if streets else [street.span() for street in _ODD_STREET.finditer(text)]
        return self._with_proper_names(text, proper + streets + cities, cities + odd, streets)

    def _with_proper_names(
        self, text: str, proper: Spans, places: Spans = (), streets: Spans = ()
    ) -> str:
        """No list could hold the words of `proper`, so there only the permit's people go.

        A place may share one word with a person's name, and a street any number.
        """
        words = Text(text)
        inside, in_places = words.within(proper), words.within(places)
        for n in inside:
            is_own = words.kinds[n] & UNKNOWN and self._personal & _keys(words.words[n])
            words.kinds[n] = UNKNOWN if is_own and n not in in_places else PLAIN
        self._mark_people(words, inside)
        for n in words.within(streets):
            words.kinds[n] = PLAIN
        return words.without_names()

    def _is_in(self, words: Text) -> bool:
        return bool(self._own) and not all(map(self._own.isdisjoint, map(_keys, words.words)))

    def _mark_people(self, words: Text, proper: set[int] | None = None) -> None:
        """Each word of a person's name is a step nearer to being one. Two together are one."""
        if not self._is_in(words):
            return
        keys = [_keys(word) & self._own for word in words.words]
        for n, kind in enumerate(words.kinds):
            if keys[n] & self._personal and n not in (proper or ()) and not kind & UNKNOWN:
                words.kinds[n] = SURNAME if kind & (RARE_NAME | SURNAME) else kind | RARE_NAME
        for n, (one, other) in enumerate(pairwise(keys)):
            is_pair = one != other and any(one & name and other & name for name in self._people)
            if is_pair and words.may_be_one_name(n + 1):
                words.kinds[n] = words.kinds[n + 1] = UNKNOWN

    @cached_property
    def _street_phrases(self) -> frozenset[tuple[str, ...]]:
        """What the address has published already."""
        return frozenset(p for p in pairwise(Text(self.address or "").words) if REMOVED not in p)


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
