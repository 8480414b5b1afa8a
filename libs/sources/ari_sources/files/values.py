"""A value that is needed spoils its row if it cannot be read, and any other is noted."""

import re
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_LONGEST_QUOTE = 60
_WORD = re.compile(r"[^\W_]+")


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
    return " ".join(_WORD.findall(text.casefold().replace("'", "").replace("\u2019", "")))
