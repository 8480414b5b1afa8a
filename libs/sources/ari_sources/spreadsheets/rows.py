"""What both readers do with a row: a value that is needed spoils it, and any other is noted."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

from ari_common.model.reading import BadRow, Entry
from ari_common.tabular import Table

T = TypeVar("T")

Values = dict[str, str]
"""A row's cells by field. A field that the file has no column for is absent."""

_LONGEST_QUOTE = 60


def entries(
    table: Table, read: Callable[[int, Values], Entry], prose: Collection[str] = ()
) -> Iterator[Entry | BadRow]:
    """`read` refuses a row by raising ValueError."""
    for line, values, overflows in table.values(prose):
        if overflows:
            yield BadRow(line, "more cells than the header has; quote any value with a comma in it")
            continue
        try:
            yield read(line, values)
        except ValueError as error:
            yield BadRow(line, str(error))


def needed(field: str, text: str, read: Callable[[str], T]) -> T:
    if not text:
        raise ValueError(f"no {field}")
    try:
        return read(text)
    except ValueError as error:
        raise ValueError(problem(field, text, error)) from error


def optional(field: str, text: str | None, read: Callable[[str], T], notes: list[str]) -> T | None:
    if not text:
        return None
    try:
        return read(text)
    except ValueError as error:
        notes.append(problem(field, text, error))
        return None


def problem(field: str, text: str, cause: object) -> str:
    return f"{field} {text[:_LONGEST_QUOTE]!r} {cause}"


def words(text: str) -> str:
    """Lower-case words with single spaces between, to look up in a table."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"['\u2019]", "", text.casefold())))
