"""An operator's judgements: merge and split."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from ari_common.model.clusters import pair_of
from ari_common.model.commands import Rejected
from ari_common.model.commands.core import Merge, Split
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandApplied
from ari_common.model.events.links import Judgement, Relation
from ari_common.pages import records_of_page
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.database import Connection
from ari_common.runtime.service import Context
from ari_processor.edits import require_record, unsure_about
from ari_processor.linking.linker import SQL, Changes, events_of


@dataclass(frozen=True)
class Orders:
    context: Context

    async def merge(self, order: Order[Merge]) -> list[Event]:
        """Every record of one page with every record of the other, which undoes any split."""
        kind, (one, other) = order.command.kind, map(str, order.command.ids)
        if one == other:
            raise Rejected("Give two different ids.")
        async with self.context.current_tables() as connection:
            pages = [await _page(connection, kind, id) for id in (one, other)]
            events = await _judged(connection, order, "same", *pages)
        return [*events, order.answer(CommandApplied, f"{kind.title()} {one} and {other} are one.")]

    async def split(self, order: Order[Split]) -> list[Event]:
        kind, id, other = order.command.kind, str(order.command.id), order.command.other
        async with self.context.current_tables() as connection:
            page = await _page(connection, kind, id)
            ours = [id]
            if other is None:
                theirs = [*page, *await unsure_about(connection, kind, [id])]
            elif str(other) in page:
                theirs = page
            else:
                ours, theirs = page, await _page(connection, kind, str(other))
            if not (others := sorted(set(theirs) - set(ours))):
                raise Rejected(f"{kind.title()} {id} is not linked, nor in any unsure pair.")
            events = await _judged(connection, order, "different", ours, others)
        message = (
            f"{kind.title()} {id} is not {' or '.join(others)}. "
            "Any correction, hide or pin stays on each of them."
        )
        return [*events, order.answer(CommandApplied, message)]


async def _page(connection: Connection, kind: str, id: str) -> list[str]:
    await require_record(connection, kind, id)
    return await records_of_page(connection, kind, id)


async def _judged(
    connection: Connection,
    order: Order[Merge] | Order[Split],
    relation: Relation,
    ours: Sequence[str],
    theirs: Sequence[str],
) -> Iterable[Event]:
    kind, changes = order.command.kind, Changes()
    sources = dict(map(tuple, await connection.fetch(SQL["source_of"], kind, [*ours, *theirs])))
    for pair in sorted({pair_of(a, b) for a, b in product(ours, theirs) if a != b}):
        from_sources = tuple(sorted({sources[id] for id in pair}))
        changes.setdefault((kind, from_sources), []).append(Judgement(*pair, relation))
    return events_of(changes, order.now, order.received)
