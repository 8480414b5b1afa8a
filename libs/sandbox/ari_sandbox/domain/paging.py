"""Pages, with Domain's habit of correcting a bad request instead of refusing it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Self, TypeVar

T = TypeVar("T")

DEFAULT_SIZE = 20
_INT32_MAX = 2**31 - 1


@dataclass(frozen=True)
class Page:
    number: int
    size: int

    @classmethod
    def asked(cls, number: object, size: object, largest: int) -> Self:
        return cls(_positive(number) or 1, min(_positive(size) or DEFAULT_SIZE, largest))

    @classmethod
    def of_query(cls, query: Mapping[str, str], largest: int) -> Self:
        return cls.asked(query.get("pageNumber"), query.get("pageSize"), largest)

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    def cut(self, items: Iterable[T]) -> list[T]:
        return list(islice(items, self.start, self.start + self.size))


def _positive(value: object) -> int | None:
    try:
        number = int(str(value))
    except ValueError:
        return None
    return number if 0 < number <= _INT32_MAX else None
