"""Removes a permit's own people from its text, and leaves streets and ordinary words."""

import re
from collections.abc import Iterable, Iterator
from itertools import permutations

from ari_common.model.permits.contacts import REMOVED, without_emails, without_phones
from ari_common.model.permits.people import WORD, folded, is_business, name_words
from ari_common.model.permits.words import ALSO_NAMES, NEVER_NAMES

# Alone, one of these is taken for the word, though it is in someone's name.
_ORDINARY = ALSO_NAMES | NEVER_NAMES
_SUFFIX = (
    r"(?:st|street|ave?|avenue|rd|road|dr|drive|ln|lane|blvd|boulevard|ct|court|cir|circle|pl|place"
    r"|way|ter|terrace|trl|trail|pkwy|parkway|hwy|highway|loop|cv|cove)\b"
)
_STREET = re.compile(rf"\b\d+\w? ((?:[\w'.-]+ ){{1,4}}?){_SUFFIX}", re.IGNORECASE)
_SUFFIX_FOLLOWS = re.compile(rf" {_SUFFIX}", re.IGNORECASE)
_CITY = re.compile(r"[\w']+(?: [\w']+)?(?=,? [A-Za-z]{2},? \d{5}|, [A-Z]{2}$|,? \d{5}$)")
_ODD_STREET_OR_CITY = re.compile(rf"^\d+ [\w' .]+|{_CITY.pattern}")
_BETWEEN_NAMES = re.compile(r"[ ,._/+-]{1,3}(?:[A-Za-z]\.? )?")
_PERSON_BEFORE = re.compile(
    r"\b(?:mr|mrs|ms|miss|dr|(?:home)?owners?|applicant|tenant|attn|contact|call|name)"
    r"(?: is)?[.:,]? ?$",
    re.IGNORECASE,
)
_PERSON_AFTER = re.compile(r" (?:residence|family|household|property|trust)\b", re.IGNORECASE)
_INITIAL_BEFORE = re.compile(r"(?<![\w.])([A-Z])\. ?$")
_CONTEXT = 20

Run = list[re.Match[str]]


class Redactor:
    """`names` are surely names. `guesses` may be, so like a business each counts only in full."""

    def __init__(
        self,
        names: Iterable[str],
        guesses: Iterable[str],
        phones: set[str],
        ids: set[str],
        address: str | None,
    ) -> None:
        self._phones, self._ids, self._address = phones, ids, address or ""
        self._people: list[frozenset[str]] = []
        self._others = [name_words(guess) for guess in guesses]
        for name in names:
            (self._others if is_business(name) else self._people).append(_spellings(name))
        self._personal = frozenset[str]().union(*self._people)
        self._words = self._personal.union(*self._others)

    def text(self, text: str) -> str:
        return without_phones(self._without_names(text), self._phones, self._ids)

    def contacts(self, text: str) -> str:
        return without_phones(without_emails(text), self._phones, self._ids)

    def address(self, text: str) -> str:
        text = without_emails(text)
        pattern = _CITY if _STREET.search(text) else _ODD_STREET_OR_CITY
        places = [match.span() for match in pattern.finditer(text)]
        return without_phones(self._without_names(text, places), self._phones, self._ids)

    def code(self, text: str) -> str:
        """For a parcel id, a licence or a link, whose digits are seldom a phone's."""
        return without_phones(self._without_names(text), self._phones, self._ids, only_known=True)

    def _without_names(self, text: str, places: Iterable[tuple[int, int]] = ()) -> str:
        kept = without_emails(text)
        # From the end, so that the positions of the others hold.
        for run in reversed(list(self._runs(kept))):
            start, end = run[0].start(), run[-1].end()
            is_place = len(run) == 1 and any(a <= start < b for a, b in places)
            if not is_place and self._is_name(run):
                kept = kept[:start] + REMOVED + kept[end:]
        return kept

    def _runs(self, text: str) -> Iterator[Run]:
        """Words of names that stand together, outside the name of the permit's street."""
        found = [m for m in WORD.finditer(text) if self._known(m[0])] if self._words else []
        streets = self._streets(text) if found else []
        run: Run = []
        for match in (m for m in found if not any(a <= m.start() < b for a, b in streets)):
            if run and not _BETWEEN_NAMES.fullmatch(text, run[-1].end(), match.start()):
                yield run
                run = []
            run.append(match)
        if run:
            yield run

    def _streets(self, text: str) -> list[tuple[int, int]]:
        if not (street := _STREET.search(self._address)):
            return []
        return [m.span() for m in re.finditer(re.escape(street[1]) + _SUFFIX, text, re.IGNORECASE)]

    def _known(self, word: str) -> str | None:
        """The word of a name that it spells, maybe as a possessive or a plural."""
        key = folded(word)
        if key in self._words:
            return key
        is_inflected = key.endswith("s") and key[:-1] in self._words
        return key[:-1] if is_inflected and (len(key) > 4 or not word.isalpha()) else None

    def _is_name(self, run: Run) -> bool:
        words = {self._known(match[0]) or "" for match in run}
        rare = words - _ORDINARY
        if len(words) > 1:
            names = self._people + self._others if rare else self._people
            return bool(rare & self._personal) or any(len(words & name) > 1 for name in names)
        if not words <= self._personal:
            return False
        if rare:
            return not _SUFFIX_FOLLOWS.match(run[0].string, run[-1].end())
        return self._is_used_as_a_name(run[0])

    def _is_used_as_a_name(self, match: re.Match[str]) -> bool:
        word, text = match[0], match.string
        before = text[max(0, match.start() - _CONTEXT) : match.start()]
        after = text[match.end() : match.end() + _CONTEXT]
        initial = _INITIAL_BEFORE.search(before)
        return bool(
            _PERSON_BEFORE.search(before)
            or _PERSON_AFTER.match(after)
            or (word[0].isupper() and re.search(r"['\u2019][sS]$", word))
            or (initial and any(name[0] == initial[1].lower() for name in self._personal))
            or (
                word.istitle()
                and re.search(r"\b(for|by|per|with) $", before)
                and not re.match(r" [A-Z]", after)
            )
        )


def _spellings(name: str) -> frozenset[str]:
    """With O'Marrow as Marrow, and with two words run together, as in a user name."""
    words = name_words(name) | name_words(re.sub(r"['\u2019]", " ", name))
    joined = map("".join, permutations(words, 2)) if len(words) < 8 else ()
    return words.union(joined)
