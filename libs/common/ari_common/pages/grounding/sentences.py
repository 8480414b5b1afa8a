"""Splits a text into sentences of tokens, in which names and numbers stand as their roles."""

import re
from collections.abc import Container, Iterator
from functools import cached_property

from msgspec import Struct

from ari_common.model.events.content import Span
from ari_common.pages.grounding.evidence import Evidence
from ari_common.pages.grounding.numerals import NUMERAL

_TOKEN = re.compile(
    rf"""(?P<YEAR>(?:12|twelve)[ -]months?\b) | (?P<NUM>{NUMERAL})
    | (?P<word>'s\b|n't\b|[^\W\d_]+?(?=n't\b)|[^\W\d_]+) | (?P<hyphen>(?<=\w)-(?=\w)|(?<=s)'(?=\s))
    | (?P<mark>\n|\S)""",
    re.IGNORECASE | re.VERBOSE,
)
_BREAKS = {*",;:()-\u2013\u2014", "and", "but", "while", "whereas", "so", "against", "although"}


class Token(Struct, frozen=True):
    """`word` is in lower case, or is a role in capitals. `value` is a name's or a number's."""

    word: str
    span: Span
    value: str = ""
    is_capitalised: bool = False


class Sentence:
    """Patterns are matched against its words, joined by single spaces."""

    def __init__(self, tokens: list[Token], previous: "Sentence | None") -> None:
        self.tokens = tokens
        self.previous = previous
        self.words = [token.word for token in tokens]
        self.plain = " ".join(self.words)
        self.values = {token.value for token in tokens}

    def find(self, pattern: re.Pattern[str]) -> Iterator[range]:
        """The tokens of each match."""
        for found in pattern.finditer(self.plain):
            first = self.plain.count(" ", 0, found.start())
            yield range(first, first + len(found[0].split()))

    def matching(self, pattern: re.Pattern[str]) -> set[int]:
        return {i for tokens in self.find(pattern) for i in tokens}

    def among(self, words: Container[str]) -> set[int]:
        """A capital inside a sentence makes a name: Sale is a town, and Price a surname."""
        tokens = enumerate(self.tokens)
        return {
            i for i, token in tokens if token.word in words and not (i and token.is_capitalised)
        }

    def between(self, start: int, stop: int | None = None) -> str:
        return " ".join(self.words[max(start, 0) : stop])

    def named(self, role: str) -> list[str]:
        return list(dict.fromkeys(t.value for t in self.tokens if t.word == role))

    def clause_of(self, position: int) -> range:
        return next(clause for clause in self.clauses if position in clause)

    @cached_property
    def clauses(self) -> list[range]:
        starts = [i for i in range(len(self.words)) if i == 0 or self._starts_clause(i)]
        return list(map(range, starts, [*starts[1:], len(self.words)]))

    def _starts_clause(self, i: int) -> bool:
        # "Lead sales (15)" is one clause, and so is "Bondi, Manly and Ryde".
        joins = re.match(r"\S+ [(:] NUM|PLACE (?:, |and )+PLACE", self.between(i - 1, i + 3))
        return self.words[i] in _BREAKS and not joins


def phrase(source: str) -> re.Pattern[str]:
    """A pattern that matches whole tokens only."""
    return re.compile(rf"(?<!\S)(?:{source})(?!\S)")


def sentences(text: str, evidence: Evidence) -> Iterator[Sentence]:
    tokens, previous = list[Token](), None
    for token in _tokens(_straight(text) + "\n", evidence.names):
        if token.word != "\n":
            tokens.append(token)
        if token.word in ".!?\n" and tokens:
            yield (previous := Sentence(tokens, previous))
            tokens = []


def _tokens(text: str, names: dict[str, tuple[str, str]]) -> Iterator[Token]:
    spellings = {_straight(name): names[name] for name in sorted(names, key=len, reverse=True)}
    position, any_name = 0, tuple(spellings)
    while found := _TOKEN.search(text, position):
        start, position = found.span()
        candidates = spellings if text.startswith(any_name, start) else ()
        if name := next((name for name in candidates if _stands_at(name, text, start)), None):
            position = start + len(name)
            yield Token(spellings[name][0], (start, position), spellings[name][1])
        elif found.lastgroup in ("YEAR", "NUM"):
            yield Token(found.lastgroup, found.span(), found[0].lower())
        elif found.lastgroup != "hyphen":
            word = found[0].lower().replace("n't", "not")
            yield Token(word, found.span(), is_capitalised=found[0] != found[0].lower())


def _stands_at(name: str, text: str, start: int) -> bool:
    return text.startswith(name, start) and not text[start + len(name) :][:1].isalnum()


def _straight(text: str) -> str:
    return text.replace("\u2019", "'")
