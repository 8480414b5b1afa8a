"""How `ari review` is put."""

from collections import Counter
from collections.abc import Sequence

from ari import output
from ari.reports import Row
from ari.reports.imports import listed_values
from ari.reviewing import Item
from ari_common.pages.review import marked
from ari_common.text import counted, one_line
from ari_processor.held_sales import HeldSale

_NOUNS = {
    "pair": ("unsure pair", None),
    "kept-back": ("pair with a record kept back", "pairs with a record kept back"),
    "sale": ("sale", None),
    "text": ("text", None),
}


def summary(items: Sequence[Item]) -> str:
    counts = Counter(item.kind for item in items)
    return ", ".join(counted(count, *_NOUNS[kind]) for kind, count in counts.items())


def describe(items: Sequence[Item]) -> None:
    for item in items:
        output.say(f"{item.id}  {item.kind}  {_title(item)}", "bold")
        if item.pair:
            describe_evidence(item.pair)
        for line in _remarks(item):
            output.say(f"  {line}")
        output.say()
    advice = "Settle them with `ari review accept ID...` or `ari review reject ID...`."
    output.say(f"{summary(items)}. {advice}" if items else "Nothing waits for review.")


def pair_title(pair: Row) -> str:
    return f"{pair['kind']} {pair['first']['id']} {pair['second']['id']}"


def describe_evidence(pair: Row) -> None:
    for record in (pair["first"], pair["second"]):
        name = ", ".join(filter(None, (record["name"], record["detail"])))
        output.say(f"  {name} ({record['source']})")
    if pair["agree"]:
        output.say(f"  Agree    {listed_values(pair['agree'])}")
    for name, values in pair["differ"].items():
        output.say(f"  Differ   {name}: {' or '.join(one_line(str(v), 60) for v in values)}")
    output.say(f"  For      {', '.join(pair['reasons'])}")
    output.say(f"  Against  {', '.join(pair['doubts'])}")


def _title(item: Item) -> str:
    if sale := item.sale:
        place = " ".join(filter(None, (sale.suburb, sale.state, sale.postcode)))
        parts = sale.address, place, sale.date, _dollars(sale.price), sale.agency
        return f"{', '.join(map(str, filter(None, parts)))} ({sale.source})"
    if text := item.text:
        return f"{text.kind} {text.id}: {text.name}"
    return pair_title(item.pair or {})


def _remarks(item: Item) -> list[str]:
    if item.sale:
        return [f"{doubt.title():9}{_doubted(item.sale, doubt)}" for doubt in item.sale.doubts]
    if item.text:
        return marked(item.text.text, item.text.spans).splitlines()
    if record := item.taken_for_erased:
        return [f"To accept erases {record['name']} for good. To reject ends this doubt."]
    if item.kind == "kept-back":
        return ["One is hidden or kept back. To accept keeps both out. To reject ends this doubt."]
    return ["One of these is in another pair too."] if item.is_contested else []


def _doubted(sale: HeldSale, doubt: str) -> str:
    if doubt == "price":
        usual = f"about {_dollars(sale.usual_price)}" if sale.usual_price else "not known"
        return f"{_dollars(sale.price)}, where the usual is {usual}"
    if doubt == "suburb":
        return f"{sale.suburb}, which is one letter from {sale.likely_suburb or 'another'}"
    return f"{sale.date}, which was in the future when it was imported"


def _dollars(amount: int | None) -> str | None:
    return None if amount is None else f"${amount:,}"
