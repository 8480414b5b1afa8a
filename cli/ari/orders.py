"""Sends a command just as `nats pub` would, and waits for its answer."""

import asyncio

import msgspec
from msgspec import Struct

from ari import services
from ari_common import commands
from ari_common.broker import COMMAND_PREFIX
from ari_common.commands import Command
from ari_common.errors import AriError
from ari_common.events.answers import Answer, answer_subject
from ari_common.service import Context

_LONGEST_WAIT = 300


class Answered(Struct, frozen=True):
    seq: int
    answer: Answer


async def send(context: Context, command: Command) -> Answered:
    """Stands in for the service that owns it, in case none is running. No call is made."""
    log, name = context.log, commands.name_of(type(command))
    body = msgspec.json.encode(command)
    if len(body) > commands.LARGEST_COMMAND:
        raise AriError(f"The command is larger than {commands.LARGEST_COMMAND:,} bytes.")
    await services.catch_up(context)
    before = await log.last_seq()
    ack = await log.jetstream.publish(COMMAND_PREFIX + name, body)

    async def answered() -> Answered:
        while True:
            record = await log.next_on(answer_subject(ack.seq), after=before)
            # The desk is done once it has also taken the command out of its stream.
            if record and isinstance(record.event, Answer) and await desk[-1].is_done(record.seq):
                await context.database.wait_for(log.id, record.seq)
                return Answered(record.seq, record.event)
            await asyncio.sleep(0.02)

    stand_in = services.SERVICES[commands.owner_of(name)].desk
    assert stand_in
    desk = stand_in(context)
    try:
        async with asyncio.timeout(_LONGEST_WAIT):
            return await services.with_loader(context, answered, desk)
    except TimeoutError:
        raise AriError("The command is stored, but not answered yet. See `ari status`.") from None
