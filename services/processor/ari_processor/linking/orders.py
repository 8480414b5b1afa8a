"""An operator's judgements: merge and split."""

from collections.abc import Iterable, Sequence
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
from ari_processor.linking.neighbourhoods import SQL
from ari_processor.linking.withholding import Merged, uncarried
from ari_processor.turns import taking_turns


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
            # Records that are one page already are kept so, whatever the rules later say.
            sides = combinations(pages if len(pages) > 1 else [[id] for id in ids], 2)
            pairs = [pair for two in sides for pair in product(*two)]
            events = await _judged(connection, order, "same", pairs)
        message = f"{order.command.kind.title()} {', '.join(ids[:-1])} and {ids[-1]} are one."
        return [*events, order.answer(CommandApplied, message)]

    async def split(self, order: Order[Split]) -> list[Event]:
        """In its turn, or the linker could carry again what this takes back."""
        async with taking_turns(self.context):
            async with self.context.current_tables() as connection:
                events, message = await _split(connection, order)
            for event in events:
                await self.context.log.append(event)
        return [order.answer(CommandApplied, message)]


async def _split(connection: Connection, order: Order[Split]) -> tuple[list[Event], str]:
    kind, id = order.command.record_kind, _id(order.command.id)
    other = _id(order.command.other) if order.command.other else None
    if await _is_erased(connection, kind, id):
        if not other:
            return await _admit(connection, order, id)
        id, other = other, id
    page, undone = await _page(connection, kind, id), []
    if other and other not in page:
        is_erased = await _is_erased(connection, kind, other)
        ours, theirs = page, [other] if is_erased else await _page(connection, kind, other)
    else:
        merges = [Merged(*row) for row in await connection.fetch(SQL["merges"], kind, page)]
        ours, merge = _side_of(id, other, merges)
        # What a rule has joined to the page since a merge, the rules will place again.
        theirs = [id for one in merges for id in (*one.firsts, *one.seconds)] if merge else [*page]
        theirs += [] if other or merge else await unsure_about(connection, kind, ours)
        undone = await uncarried(connection, kind, page, merge, order.now) if merge else []
    if not (others := sorted(set(theirs) - set(ours))):
        raise Rejected(f"{order.command.kind.title()} {id} is not linked, nor in any unsure pair.")
    events = await _judged(connection, order, "different", product(ours, others))
    message = f"{order.command.kind.title()} {id} is not {' or '.join(others)}."
    if other in (None, *page) and len(page) > 1 and kind != "listing":
        message += " Any correction, hide or pin that was given for both stays on each."
    return [*undone, *events], message


def _side_of(
    id: str, other: str | None, merges: Sequence[Merged]
) -> tuple[list[str], Merged | None]:
    """The page that it had before the last merge that joined it to `other`, or else it alone."""
    for merge in merges:
        pairs = list(zip(merge.firsts, merge.seconds, strict=True))
        joined = {end for pair in pairs if id in pair for end in pair} - {id}
        if joined and (other is None or other in joined):
            return sorted({*merge.firsts, *merge.seconds} - joined), merge
    return [id], None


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
) -> list[Event]:
    kind, changes = order.command.record_kind, Changes()
    pairs = sorted({pair_of(*pair) for pair in pairs})
    ids = {id for pair in pairs for id in pair}
    sources = dict(map(tuple, await connection.fetch(SQL["source_of"], kind, ids)))
    for pair in pairs:
        from_sources = tuple(sorted({sources[id] for id in pair if id in sources}))
        changes.setdefault((kind, from_sources), []).append(Judgement(*pair, relation))
    return list(events_of(changes, order.now, order.received))
