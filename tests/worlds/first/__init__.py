"""A year of weekly files about invented offices, typed by people who are not careful."""

from collections.abc import Iterator
from random import Random

from tests.worlds.first.files import Post
from tests.worlds.first.market import Market
from tests.worlds.first.spelling import Typist
from tests.worlds.first.trade import Trade
from tests.worlds.story import Week


def weeks(
    seed: int, offices: int, count: int, *, noise: float = 1, churn: float = 1, pace: float = 1
) -> Iterator[Week]:
    """The keywords multiply the usual rates, and 0 switches a kind off.

    `noise` is misspelling, repeating and correcting. `churn` is moves, rebrands, new names, hires,
    leavers and orders, each of which happens at least once. `pace` is the number of sales.
    """
    if not 1 <= count <= 52:
        raise ValueError("A world lasts from 1 to 52 weeks.")
    trade = Trade(Random(f"{seed} trade"), offices, count, churn)
    market = Market(Random(f"{seed} market"), trade, count, pace, noise)
    post = Post(trade, Typist(Random(f"{seed} typing"), noise))
    for week in range(count):
        orders = trade.live(week)
        files = post.files(week, market.reports(week))
        yield Week(files, orders, trade.people(), post.sales())
