"""Decides which words of a text may be names, by what each is and what stands beside it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from ari_common.model.permits.contacts import REMOVED
from ari_common.model.permits.words import (
    INITIAL,
    LETTER_WORDS,
    LISTED_NAMES,
    LONE_NAMES,
    PERSON,
    PHRASES,
    PLAIN,
    RARE_NAME,
    SURNAME,
    UNKNOWN,
    WORK,
    kind_of,
)
from ari_common.model.permits.words.names import GIVEN_NAMES, HOUSEHOLDS, PARTICLES

# Whatever is not known to be a space or a sign is a letter, so no script or accent is missed.
_LETTER = r"[^\s!-/:-@\[-`{-~\xa1-\xa9\xab-\xb9\xbb-\xbf\xd7\u2010-\u2027\u2032\u2033\u20ac\u2122]"
_WORD = re.compile(rf"({re.escape(REMOVED)}|{_LETTER}+(?:(?<!\d)['\u2019](?!\d){_LETTER}+)*)")
_WITHIN_A_NAME = re.compile(r"[ ,._/+'\u2019\u2010-\u2015-]{1,3}")
_WITHIN_A_PHRASE = re.compile(r"""['"\u2019\u201d]?[ \xa0]*|[/-]| [&/] """)
_JOINING_WORDS = frozenset(("a", "an", "and", "in", "of", "on", "or", "the", "to", "with"))
_BEFORE_A_PERSON = frozenset(("by", "for", "per", "to"))
_PREMISES = HOUSEHOLDS | {"estate", "home", "property"}

# The likelier a text is to be picked from a list, the less company its words need. A label, such as
# a type, always is. A value, such as an inspection's result, mostly is.
Form = Literal["label", "value", "prose"]


class Text:
    """A text's words in lower case, and their kinds. `gaps[n]` comes before word n."""

    def __init__(self, text: str, form: Form = "value") -> None:
        self._pieces, self._form = _WORD.split(text), form
        self.gaps = self._pieces[::2]
        self.words = [word.lower().replace("\u2019", "'") for word in self._pieces[1::2]]
        self.kinds = list(map(kind_of, self.words))

    def written(self, words: range) -> str:
        return "".join(self._pieces[2 * words.start + 1 : 2 * words.stop])

    def mark_names(self) -> None:
        """Takes a listed word for a name if it stands where only a name would."""
        for n, word in enumerate(self.words):
            if word in PARTICLES:
                # To remove a "no" would reverse what follows it.
                has_capital = word != "no" and self._pieces[2 * n + 1] != word
                if has_capital or self._ends_phrase(n):
                    self.kinds[n] |= RARE_NAME
        for n, pair in enumerate(pairwise(self.words)):
            if pair in PHRASES:
                continue
            if self._introduces(n) and self._may_be_introduced(n + 1):
                self.kinds[n + 1] = UNKNOWN
                if self.gaps[n] == ".":  # So that both initials of J.R. go.
                    self.kinds[n] = UNKNOWN
            elif self.gaps[n + 1] == " " and self._begins_a_name(n):
                self.kinds[n] = UNKNOWN

    def may_hold_a_name(self) -> bool:
        """Any other word goes only beside one of these."""
        may_be_alone = self._form == "prose" and not LONE_NAMES.isdisjoint(self.words)
        return may_be_alone or any(kind & (UNKNOWN | SURNAME) for kind in self.kinds)

    def may_be_one_name(self, n: int) -> bool:
        """Of word n and the one before it."""
        return bool(_WITHIN_A_NAME.fullmatch(self.gaps[n]))

    def allow(self, phrases: frozenset[tuple[str, ...]], kind: int) -> None:
        """Gives the names in these pairs of words a milder kind."""
        for n, pair in enumerate(pairwise(self.words)):
            if pair in phrases and len(self.gaps[n + 1]) <= 2 and "." not in self.gaps[n + 1]:
                for place in n, n + 1:
                    if self.kinds[place] & (SURNAME | UNKNOWN):
                        self.kinds[place] = kind

    def without_names(self) -> str:
        pieces, last = self._pieces.copy(), -2
        for n, kind in enumerate(self.kinds):
            if kind & (INITIAL | RARE_NAME | SURNAME | UNKNOWN) and self._is_name(n):
                if last == n - 1 and self.may_be_one_name(n):
                    pieces[2 * n] = pieces[2 * n + 1] = ""
                else:
                    pieces[2 * n + 1] = REMOVED
                last = n
        return "".join(pieces)

    def _introduces(self, n: int) -> bool:
        """As "Owner:" and an initial do."""
        if self.kinds[n] & PERSON:
            return ":" in self.gaps[n + 1] and self.words[n] not in _PREMISES
        word = self.words[n]
        if len(word) > 1 or not word.isalpha() or self.gaps[n + 1] not in (".", ". "):
            return False
        # Not the end of "s.f." or "A/C."
        return not (n and self.gaps[n] in (".", "/") and kind_of(self.words[n - 1] + word) & WORK)

    def _may_be_introduced(self, n: int) -> bool:
        word, kind = self.words[n], self.kinds[n]
        is_alone = self._ends_phrase(n) and word.isalpha() and not kind & PERSON
        return len(word) > 1 and (is_alone or bool(kind & (RARE_NAME | SURNAME)))

    def _begins_a_name(self, n: int) -> bool:
        """As in "Pool residence" and "Kit Cable", but not "50 gal tank"."""
        word, after = self.words[n : n + 2]
        if after in HOUSEHOLDS:
            is_first = word in PARTICLES and (n == 0 or self.words[n - 1] == "the")
            return is_first or bool(self.kinds[n] & (RARE_NAME | SURNAME))
        if word not in GIVEN_NAMES or (n and self.words[n - 1].isdigit()):
            return False
        return after in LISTED_NAMES or (after in PARTICLES and bool(self.kinds[n + 1] & RARE_NAME))

    def _ends_phrase(self, n: int) -> bool:
        gap = self.gaps[n + 1]
        return n + 1 == len(self.words) or any(stop in gap for stop in ",;.)")

    def _is_name(self, n: int) -> bool:
        """The whole rule: the likelier a word is to be a name, the better company it needs."""
        if self.kinds[n] & UNKNOWN:
            return True
        beside = self._neighbours(n)
        if self.kinds[n] & SURNAME:
            return any(map(self._may_go_with_a_surname, beside)) or not self._is_of_work(n)
        if any(self.kinds[at] & (UNKNOWN | SURNAME) and self._is_name(at) for at in beside):
            return True
        return self.words[n] in LONE_NAMES and self.kinds[n] != PLAIN and self._stands_alone(n)

    def _stands_alone(self, n: int) -> bool:
        """As in "Carport for Crane", but not "crane for the roof" or "permit for a pool"."""
        if self._form != "prose" or len(self.words) == 1:
            return False
        return not any(self._is_company(at, n) for at in self._phrase_around(n))

    def _is_company(self, n: int, other: int) -> bool:
        """Whether word n makes the other read as a word, as "property" does "line"."""
        word = self.words[n]
        is_before_a_name = word in _BEFORE_A_PERSON or self.kinds[n] & (PERSON | INITIAL)
        return n > other or word in _PREMISES or not is_before_a_name

    def _may_go_with_a_surname(self, n: int) -> bool:
        is_initial = self.words[n] in LETTER_WORDS and self.gaps[n + 1].startswith(".")
        return is_initial or bool(self.kinds[n] & (UNKNOWN | SURNAME | INITIAL | PERSON))

    def _neighbours(self, n: int) -> Iterator[int]:
        """Those in its sentence. The stop of an initial or of "Mrs." ends none."""
        for other, second in (n - 1, n), (n + 1, n + 1):
            if 0 <= other < len(self.words):
                gap = self.gaps[second]
                if gap != "; " and not (gap == ". " and len(self.words[second - 1]) > 4):
                    yield other

    def _is_of_work(self, n: int) -> bool:
        """Whether it is in a phrase with a word of the work, as in "frame the wall"."""
        if self._form == "label" and (n == 0 or self.words[n - 1] not in _BEFORE_A_PERSON):
            return True
        return any(self.kinds[at] & WORK for at in self._phrase_around(n))

    def _phrase_around(self, n: int) -> Iterator[int]:
        """The nearest word on each side that is no joining word, if no stop comes first."""
        for step in -1, 1:
            at = n + step
            while 0 <= at < len(self.words):
                gap = self.gaps[max(at, at - step)]
                # As in "(2) sinks" and "sink #2".
                gap = re.sub("[()#]", "", gap) if self.words[at].isdigit() else gap
                if not _WITHIN_A_PHRASE.fullmatch(gap):
                    break
                if self.words[at] not in _JOINING_WORDS:
                    yield at
                    break
                at += step
