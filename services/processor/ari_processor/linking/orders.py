"""An operator's judgements: merge and split."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from ari_common.model.clusters import Pair, pair_of
from ari_common.model.commands import Rejected
from ari_common.model.commands.core import Merge, Split
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandApplied
from ari_common.model.events.links import Judgement, Relation
from ari_common.model.ids import domain_number
from ari_common.pages import records_of_page
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.database import Connection
from ari_common.runtime.service import Context
from ari_common.text import one_line
from ari_processor.edits import require_record, unsure_about
from ari_processor.erasure.records import entity_of
from ari_processor.erasure.tombstones import ERASED_BEFORE
from ari_processor.linking.comparing import Changes
from ari_processor.linking.erased import successor
from ari_processor.linking.linker import events_of
from ari_processor.linking.merges import NAMED, Merged, sides
from ari_processor.linking.neighbourhoods import SQL


@dataclass(frozen=True)
class Orders:
    context: Context

    async def merge(self, order: Order[Merge]) -> list[Event]:
        """Every record of each page with every record of the others, which undoes any split."""
        kind, ids = order.command.record_kind, [*dict.fromkeys(map(_id, order.command.ids))]
        if len(ids) < 2:
            raise Rejected("Give two different ids.")
        async with self.context.current_tables() as connection:
            pages = sorted({tuple(await _page(connection, kind, id)) for id in ids})
            pairs = [pair for two in combinations(pages, 2) for pair in product(*two)]
            named = {pair_of(*pair) for pair in combinations(ids, 2)}
            # Records that only a rule has joined are kept so, whatever the rules later say.
            if not pairs:
                rows = await connection.fetch(SQL["merged"], kind, pages[0])
                merged = {end for row in rows for end in row[:2]}
                pairs = [(a, b) for a in set(ids) - merged for b in merged.union(ids) if a != b]
            events = await _judged(connection, order, "same", pairs, named)
        message = f"{order.command.kind.title()} {', '.join(ids[:-1])} and {ids[-1]} are one."
        return [*events, order.answer(CommandApplied, message)]

    async def split(self, order: Order[Split]) -> list[Event]:
        async with self.context.current_tables() as connection:
            events, message = await _split(connection, order)
        return [*events, order.answer(CommandApplied, message)]


async def _split(connection: Connection, order: Order[Split]) -> tuple[list[Event], str]:
    kind, id = order.command.record_kind, _id(order.command.id)
    other = _id(order.command.other) if order.command.other else None
    if await _is_erased(connection, kind, id):
        if not other:
            return await _admit(connection, order, id)
        id, other = other, id
    page = await _page(connection, kind, id)
    ours, *rest = map(set, await _sides(connection, kind, id, other, page))
    if not (others := sorted(set[str]().union(*rest) - ours)):
        raise Rejected(f"{order.command.kind.title()} {id} is not linked, nor in any unsure pair.")
    pages = combinations([ours, *(theirs - ours for theirs in rest)], 2)
    pairs = (pair for two in pages for pair in product(*two))
    events = await _judged(connection, order, "different", pairs)
    message = f"{order.command.kind.title()} {id} is not {' or '.join(others)}."
    if len(rest) > 1:
        message += f" All {len(rest) + 1} pages of its merge are apart again."
    if not set(page).isdisjoint(others) and kind != "listing":
        message += " Any correction, hide or pin that was given for both stays on each."
    return events, message


async def _sides(
    connection: Connection, kind: str, id: str, other: str | None, page: list[str]
) -> Sequence[Collection[str]]:
    """Its own is the first."""
    if other and other not in page:
        return page, await _page_or_tombstone(connection, kind, other)
    merged = [Merged(*row) for row in await connection.fetch(SQL["merged"], kind, page)]
    # What a rule has joined to the page since a merge, the rules will place again.
    if found := sides(id, other, merged):
        return found
    if other:
        return [id], page
    if withheld := await connection.fetchval(SQL["keeping_back"], kind, id):
        pages = [await _page_or_tombstone(connection, kind, each) for each in withheld]
        return page, [record for records in pages for record in records]
    return [id], [*page, *await unsure_about(connection, kind, [id])]


async def _page_or_tombstone(connection: Connection, kind: str, id: str) -> list[str]:
    return [id] if await _is_erased(connection, kind, id) else await _page(connection, kind, id)


async def _admit(connection: Connection, order: Order[Split], id: str) -> tuple[list[Event], str]:
    """For a record that was only taken for an erased person's."""
    agent = await entity_of(connection, id)
    if domain_number(id) or not (agent and agent.erasure_reason == ERASED_BEFORE):
        raise Rejected(f"Agent {id} has been erased.")
    events = await _judged(connection, order, "different", [(id, successor(id))])
    return events, f"Agent {id} is not the person who was erased. Import their file again."


def _id(given: object) -> str:
    return one_line(str(given))


async def _is_erased(connection: Connection, kind: str, id: str) -> bool:
    agent = await entity_of(connection, id) if kind == "agent" else None
    return bool(agent and agent.erased)


async def _page(connection: Connection, kind: str, id: str) -> list[str]:
    if kind != "listing":
        await require_record(connection, kind, id)
    elif not await connection.fetch(SQL["source_of"], kind, [id]):
        raise Rejected("There is no sale with that id. `ari sales list` shows ids.")
    return await records_of_page(connection, kind, id)


async def _judged(
    connection: Connection,
    order: Order[Merge] | Order[Split],
    relation: Relation,
    pairs: Iterable[Pair],
    named: Collection[Pair] = (),
) -> list[Event]:
    kind, changes = order.command.record_kind, Changes()
    pairs = sorted({pair_of(*pair) for pair in pairs})
    ids = {id for pair in pairs for id in pair}
    sources = dict(map(tuple, await connection.fetch(SQL["source_of"], kind, ids)))
    for pair in pairs:
        from_sources = tuple(sorted({sources[id] for id in pair if id in sources}))
        judgement = Judgement(*pair, relation, (NAMED,) * (pair in named))
        changes.setdefault((kind, from_sources), []).append(judgement)
    return list(events_of(changes, order.now, order.received))
