"""An operator's order to erase a person."""

from collections.abc import Sequence
from typing import NamedTuple

from ari_common.model.commands import Rejected
from ari_common.model.commands.core import Erase
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandApplied
from ari_common.model.events.directory import AgentErased
from ari_common.model.ids import domain_number
from ari_common.pages import records_of_page
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.database import Connection
from ari_common.runtime.log import Log
from ari_common.runtime.service import Context
from ari_common.text import counted
from ari_processor.erasure import namesakes, sweeping, tombstones
from ari_processor.erasure.namings import pages_naming
from ari_processor.erasure.records import entity_of
from ari_processor.linking.comparing import stored_workplaces
from ari_processor.linking.linker import compare_records
from ari_processor.linking.withholding import handed_on
from ari_processor.turns import taking_turns

_MOST_SHOWN = 20


class Erasure(NamedTuple):
    """`earlier` records go too, though they were not on the page. `unsure` ones are kept back."""

    tombstones: list[AgentErased]
    in_dead_imports: list[int]
    is_known: bool
    earlier: list[str]
    unsure: list[str]
    named_by: list[str]


async def erase_person(context: Context, order: Order[Erase]) -> list[Event]:
    """The command waits in its stream until this is answered, so a crash only delays it.

    It waits for any import that is running, and links what that has brought.
    """
    async with taking_turns(context):
        await compare_records(context)
        async with context.current_tables() as connection:
            erasure = await _planned(context.log, connection, order)
            ids = [tombstone.agent for tombstone in erasure.tombstones]
            blanks = await handed_on(connection, order.now, agents=ids)
        await context.log.append_all(blanks)
        # First, since only the name finds these, and a tombstone ends that.
        await sweeping.delete(context, erasure.in_dead_imports)
        for tombstone in erasure.tombstones:
            await tombstones.erase(context.log, tombstone)
        await sweeping.sweep(context)
        await compare_records(context)
    return [order.answer(CommandApplied, _described(order.command, erasure))]


async def _planned(log: Log, connection: Connection, order: Order[Erase]) -> Erasure:
    """Domain's id need not be known yet: a person can be erased before they are ever harvested."""
    id = str(order.command.agent)
    if not (domain_number(id) or await entity_of(connection, id)):
        raise Rejected(f"There is no agent with the id {id}. `ari find` shows ids.")
    page = await records_of_page(connection, "agent", id)
    person = await tombstones.person_of(log, connection, page)
    workplaces = await stored_workplaces(connection)
    earlier, suspected, spared = await namesakes.namesakes(connection, person, workplaces)
    if earlier:
        person = await tombstones.person_of(log, connection, sorted({*person.ids, *earlier}))
    why = order.command.reason
    return Erasure(
        await tombstones.tombstones_of(connection, person, order.now, why, spared, suspected),
        await namesakes.in_dead_imports(connection, person),
        is_known=bool(person.known),
        earlier=[other for other in person.ids if other not in page],
        unsure=suspected,
        named_by=await pages_naming(connection, person.ids, person.profiles),
    )


def _described(command: Erase, erasure: Erasure) -> str:
    message = f"Erased agent {command.agent}. No later harvest or import will bring them back."
    if not erasure.is_known:
        message = (
            f"Warning: ARI has no agent {command.agent}, so no page was removed. Check the id with "
            "`ari find`. If Domain ever gives that id, they will be kept out."
        )
    if command.reason and command.reason != (reason := erasure.tombstones[0].reason):
        message += f' The reason that is kept is "{reason}".' if reason else " No reason is kept."
    if erasure.earlier:
        message += f" Also erased, as earlier records of theirs: {_listed(erasure.earlier)}."
    if erasure.in_dead_imports:
        records = counted(len(erasure.in_dead_imports), "record")
        message += f" Also deleted {records} of that name from imports that never finished."
    if erasure.unsure:
        message += (
            f" These may be the same person, and are not erased: {_listed(erasure.unsure)}."
            " They are kept back until you erase or split them."
        )
    if erasure.named_by:
        message += f" Warning: these pages may still name them: {_listed(erasure.named_by)}."
    return message


def _listed(items: Sequence[str]) -> str:
    more = len(items) - _MOST_SHOWN
    return ", ".join([*items[:_MOST_SHOWN], *[f"and {more:,} more"] * (more > 0)])
