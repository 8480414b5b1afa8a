"""All that waits for the operator, and the orders that settle it."""

import hashlib
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct

from ari.reports import Row, rows
from ari_common.errors import AriError
from ari_common.model.commands import Command, content, core
from ari_common.pages.review import HeldText, held_texts
from ari_common.runtime.database import Connection
from ari_common.runtime.settings import Settings
from ari_processor.held_sales import HeldSale, held_sales
from ari_processor.search import unsure_pairs

Kind = Literal["pair", "kept-back", "sale", "text"]

_SALES_AN_ORDER = 1000


class Item(Struct, kw_only=True, omit_defaults=True):
    """It has one of `pair`, `sale` and `text`. A pair `is_contested` if a page is in another."""

    id: str
    kind: Kind
    pair: Row | None = None
    is_contested: bool = False
    sale: HeldSale | None = None
    text: HeldText | None = None

    @property
    def taken_for_erased(self) -> Row | None:
        """The record that may be someone who was erased."""
        records = (self.pair["first"], self.pair["second"]) if self.pair else ()
        living = [record for record in records if record["source"] != "erased"]
        return living[0] if len(living) == 1 else None


class Filter(Struct, frozen=True, kw_only=True):
    """Any of the last three leaves only sales."""

    kind: Kind | None = None
    doubt: str | None = None
    source: str | None = None
    rejected: bool = False

    @property
    def is_of_sales(self) -> bool:
        return bool(self.doubt or self.source or self.rejected)

    def admits(self, kind: Kind) -> bool:
        return self.kind in (None, kind) and (kind == "sale" or not self.is_of_sales)


async def waiting(connection: Connection, settings: Settings, only: Filter) -> list[Item]:
    items: list[Item] = []
    if only.admits("pair") or only.admits("kept-back"):
        items += (item for item in await _pairs(connection) if only.admits(item.kind))
    if only.admits("sale"):
        items += (
            _of_sale(sale)
            for sale in await held_sales(connection, rejected=only.rejected)
            if only.doubt in (None, *sale.doubts) and only.source in (None, sale.source)
        )
    if only.admits("text"):
        items += (
            Item(id=_id("t", text.kind, text.id, text.digest), kind="text", text=text)
            for text in await held_texts(connection, settings, sys.maxsize)
        )
    return items


async def named(connection: Connection, settings: Settings, ids: Sequence[str]) -> list[Item]:
    """A sale that was rejected can still be named."""
    found = {sale.id: _of_sale(sale) for sale in await held_sales(connection, list(ids))}
    kinds: tuple[Kind, ...] = ("pair", "kept-back", "text")
    for kind in kinds:
        if not found.keys() >= {*ids}:
            found |= {i.id: i for i in await waiting(connection, settings, Filter(kind=kind))}
    if unknown := [id for id in ids if id not in found]:
        raise AriError(
            f"Nothing waits with the id {', '.join(unknown[:20])}, so nothing was settled. "
            "It may have changed, or been settled. See `ari review`."
        )
    return [found[id] for id in dict.fromkeys(ids)]


def needs_naming(item: Item, *, accept: bool) -> bool:
    """Either verdict on one that is kept back is grave. "J. Lee" must not join John to Jane."""
    return item.kind == "kept-back" or (accept and item.is_contested)


def orders_for(items: Sequence[Item], *, accept: bool) -> Iterator[Command]:
    """Text comes first, since the rest change the facts that it is about."""
    for text in (item.text for item in items if item.text):
        page: dict[str, Any] = {text.kind: text.id}
        yield (content.Approve if accept else content.Reject)(**page, digest=text.digest)
    sales: list[int | str] = [item.id for item in items if item.sale]
    for start in range(0, len(sales), _SALES_AN_ORDER):
        some = sales[start : start + _SALES_AN_ORDER]
        yield (core.Believe if accept else core.Disbelieve)(sales=some)
    yield from dict.fromkeys(_judgement(i, i.pair, accept) for i in items if i.pair)


def _judgement(item: Item, pair: Row, accept: bool) -> Command:
    first, second = pair["first"]["id"], pair["second"]["id"]
    if not accept:
        return core.Split(kind=pair["kind"], id=first, other=second)
    if record := item.taken_for_erased:
        return core.Erase(agent=record["id"])
    return core.Merge(kind=pair["kind"], ids=(first, second))


async def _pairs(connection: Connection) -> list[Item]:
    records = {(row["kind"], row["id"]): row for row in await rows(connection, "paired_records")}
    pairs = [
        (pair, [records[pair["kind"], pair[end]["id"]] for end in ("first", "second")])
        for pair in await unsure_pairs(connection)
    ]
    uses = Counter((end["kind"], end["page_id"]) for _, ends in pairs for end in ends)
    return [
        Item(
            id=_id("p", pair["kind"], *sorted(end["id"] for end in ends)),
            kind="kept-back" if any(end["is_withheld"] for end in ends) else "pair",
            pair=pair,
            is_contested=any(uses[end["kind"], end["page_id"]] > 1 for end in ends),
        )
        for pair, ends in pairs
    ]


def _of_sale(sale: HeldSale) -> Item:
    return Item(id=sale.id, kind="sale", sale=sale)


def _id(letter: str, *parts: str) -> str:
    return letter + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:10]
