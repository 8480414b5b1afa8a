"""Decides which words of a text may be names, by what each is and what stands beside it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ari_common.model.permits.contacts import REMOVED
from ari_common.model.permits.words import (
    INITIAL,
    LETTER_WORDS,
    PERSON,
    RARE_NAME,
    SURNAME,
    UNKNOWN,
    WORK,
    kind_of,
)

# Whatever is not known to be a space or a sign is a letter, so no script or accent is missed.
_LETTER = r"[^\s!-/:-@\[-`{-~\xa1-\xa9\xab-\xb9\xbb-\xbf\xd7\u2010-\u2027\u2032\u2033\u20ac\u2122]"
_WORD = re.compile(rf"({re.escape(REMOVED)}|{_LETTER}+(?:(?<!\d)['\u2019](?!\d){_LETTER}+)*)")
_WITHIN_A_NAME = re.compile(r"[ ,._/+'\u2019\u2010-\u2015-]{1,3}")
_WITHIN_A_PHRASE = re.compile(r"""['"\u2019\u201d]? ?|[/-]| [&/] """)
_JOINING_WORDS = frozenset(("a", "an", "and", "in", "of", "on", "or", "the", "to", "with"))

Spans = Sequence[tuple[int, int]]


class Text:
    """A text's words in lower case, and their kinds. `gaps[n]` comes before word n."""

    def __init__(self, text: str) -> None:
        self._pieces = _WORD.split(text)
        self.gaps = self._pieces[::2]
        self.words = [word.lower().replace("\u2019", "'") for word in self._pieces[1::2]]
        self.kinds = list(map(kind_of, self.words))

    def within(self, spans: Spans) -> set[int]:
        found, at = set(), 0
        for n, piece in enumerate(self._pieces if spans else ()):
            if n % 2 and any(start <= at < end for start, end in spans):
                found.add(n // 2)
            at += len(piece)
        return found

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

    def _is_name(self, n: int) -> bool:
        """The whole rule: the likelier a word is to be a name, the better company it needs."""
        if self.kinds[n] & UNKNOWN:
            return True
        beside = self._neighbours(n)
        if self.kinds[n] & SURNAME:
            return any(map(self._may_go_with_a_surname, beside)) or not self._is_of_work(n)
        return any(self.kinds[at] & (UNKNOWN | SURNAME) and self._is_name(at) for at in beside)

    def _may_go_with_a_surname(self, n: int) -> bool:
        is_initial = self.words[n] in LETTER_WORDS and self.gaps[n + 1].startswith(".")
        return is_initial or bool(self.kinds[n] & (UNKNOWN | SURNAME | INITIAL | PERSON))

    def _neighbours(self, n: int) -> Iterator[int]:
        """Those in its sentence. The stop of an initial or of "Mrs." ends none."""
        for other, second in (n - 1, n), (n + 1, n + 1):
            if 0 <= other < len(self.words):
                ends = self.gaps[second] in (". ", "; ") and len(self.words[second - 1]) > 4
                if not ends:
                    yield other

    def _is_of_work(self, n: int) -> bool:
        """Whether it is in a phrase with a word of the work, as in "frame the wall"."""
        for step in -1, 1:
            at = n + step
            while 0 <= at < len(self.words):
                if not _WITHIN_A_PHRASE.fullmatch(self.gaps[max(at, at - step)]):
                    break
                if self.kinds[at] & WORK:
                    return True
                if self.words[at] not in _JOINING_WORDS:
                    break
                at += step
        return False
