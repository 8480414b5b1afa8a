"""What a world tells the judge: each week's files and orders, and the truth behind them.

A world is a module with `weeks(seed, offices, count) -> Iterator[Week]`. It imports nothing of ARI.
Its sales are dated from 1 January 2026 to `LAST_DAY`, so they all fall in one period.
"""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

LAST_DAY = date(2026, 12, 31)


@dataclass(frozen=True)
class File:
    """For `ari import KIND NAME FLAGS...`."""

    kind: Literal["agents", "sales", "listings"]
    name: str
    text: str
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Order:
    """Given once, about the page that has the person's mobile. `blank` withholds that mobile."""

    verb: Literal["erase", "hide", "blank"]
    person: int


@dataclass
class Person:
    """`name` is as the list of agents last gave it. `contacts` are every mobile and email that
    only they have had, and `withheld` those of them that must be on no page.

    One who has `left` need have no page. One who is `hidden` or `erased` must have none.
    """

    name: str
    contacts: set[str]
    status: Literal["current", "left", "hidden", "erased"] = "current"
    withheld: set[str] = field(default_factory=set)


@dataclass
class Sale:
    """One real sale that some file has reported. `addresses` has every spelling so far.

    No two sales share a spelling and a suburb. `sellers` are the people whom any file credits.
    """

    suburb: str
    addresses: set[str]
    dates: set[date]
    sellers: set[int]
    hides_price: bool = False
    hides_address: bool = False


@dataclass
class Week:
    """The files are imported in order, and the orders given. The rest is true after that."""

    files: list[File]
    orders: list[Order]
    people: dict[int, Person]
    sales: list[Sale]
