"""Sends a command just as `nats pub` would, and waits for its answer."""

import asyncio

import msgspec
from msgspec import Struct

from ari import services
from ari.catching_up import catch_up, with_loader
from ari.reports import SQL
from ari_common.errors import AriError
from ari_common.model import commands
from ari_common.model.commands import Command
from ari_common.model.commands.registry import OWNERS
from ari_common.model.events.answers import Answer
from ari_common.model.events.decoding import decode
from ari_common.runtime.broker import COMMAND_PREFIX
from ari_common.runtime.service import Context, Loop

# An erasure takes a while. With no service running, an operator should hear of it sooner.
_LONGEST_WAIT = 300
_LONGEST_WAIT_FOR_OTHERS = 20


class Answered(Struct, frozen=True):
    seq: int
    answer: Answer


async def send(context: Context, command: Command) -> Answered:
    """Stands in for the service that owns it if our credentials allow. No call is made."""
    name, body = commands.name_of(type(command)), msgspec.json.encode(command)
    if len(body) > commands.LARGEST_COMMAND:
        raise AriError(f"The command is larger than {commands.LARGEST_COMMAND:,} bytes.")
    await catch_up(context)
    before = await context.database.checkpoint(context.log.id)
    ack = await context.log.jetstream.publish(COMMAND_PREFIX + name, body)
    stand_in = services.SERVICES[OWNERS[type(command)]].command_loops
    consumers = stand_in(context) if stand_in and context.log.is_accessible else []
    try:
        async with asyncio.timeout(_LONGEST_WAIT if consumers else _LONGEST_WAIT_FOR_OTHERS):
            return await with_loader(
                context, lambda: _answer(context, ack.seq, before, consumers), consumers
            )
    except TimeoutError:
        raise AriError(
            f"The command is stored, but {OWNERS[type(command)]} has not answered. "
            "It will when it and loader are running."
        ) from None


async def _answer(context: Context, command: int, after: int, consumers: list[Loop]) -> Answered:
    while True:
        async with context.database.connection() as connection:
            found = await connection.fetchrow(SQL["answer"], command, after)
        # A consumer is done once it has also taken the command out of its stream.
        if found and (not consumers or await consumers[-1].is_done(found["seq"])):
            answer = decode(found["seq"], "", found["event"].encode()).event
            assert isinstance(answer, Answer)
            return Answered(found["seq"], answer)
        await context.database.next_commit()
