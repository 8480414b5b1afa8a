"""Where a service answers the commands that it owns."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar

import nats.errors
import structlog
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.js.api import RawStreamMsg
from nats.js.errors import APIError, NotFoundError

from ari_common import text
from ari_common.model import commands
from ari_common.model.commands import Command, Rejected
from ari_common.model.events import Event
from ari_common.model.events.answers import (
    Answer,
    CommandRejected,
    answer_subject,
)
from ari_common.runtime.broker import COMMAND_PREFIX, COMMAND_STREAM, STREAM_SUBJECTS
from ari_common.runtime.log import Conflict, Log
from ari_common.runtime.service import Context, Loop, is_outage
from ari_common.runtime.tracing import span

C = TypeVar("C", bound=Command | None, covariant=True)
A = TypeVar("A", bound=Answer)
logger = structlog.get_logger()

_SUBJECTS = STREAM_SUBJECTS[COMMAND_STREAM]


@dataclass(frozen=True)
class Order(Generic[C]):
    """A command as it was received."""

    command: C
    name: str
    seq: int
    received: datetime
    now: datetime

    def answer(self, kind: type[A], message: str, **effect: Any) -> A:
        return kind(
            at=self.now,
            command=self.seq,
            received=self.received,
            name=self.name,
            message=message,
            **effect,
        )


# Returns any facts and then the answer, or raises Rejected. It may run twice for one order.
OrderHandler = Callable[[Order[Any]], Awaitable[Sequence[Event]]]


async def unanswered(log: Log) -> int:
    return (await log.jetstream.stream_info(COMMAND_STREAM)).state.messages


class CommandConsumer(Loop):
    """A command is erased once answered, so the stream holds just those that wait.

    That needs no consumer, and leaves none of an operator's words behind. Replicas may race for
    a command; the answer is a conditional append, so there is only ever one.

    One service is given `every_command`, and also rejects any name that is not among them.
    """

    def __init__(
        self,
        context: Context,
        service: str,
        handlers: Mapping[type[Command], OrderHandler],
        every_command: Mapping[str, type[Command]] | None = None,
    ) -> None:
        self.name = f"{service} commands"
        self._context = context
        self._own = {commands.name_of(kind): kind for kind in handlers}
        self._every_command = every_command
        self._handlers = handlers
        self._subscription: Subscription | None = None
        self._arrived = asyncio.Event()

    async def step(self) -> None:
        client = self._context.log.client
        self._subscription = self._subscription or await client.subscribe(
            _SUBJECTS, cb=self._note_arrival
        )
        self._arrived.clear()
        if message := await self._first_of_ours():
            with span(self.name):
                await self._answer_once(message)
            await self._erase(message)
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await self._arrived.wait()

    async def is_done(self, last_seq: int) -> bool:
        return await self._first_of_ours() is None

    async def close(self) -> None:
        if self._subscription:
            with suppress(nats.errors.Error):
                await self._subscription.unsubscribe()

    async def _note_arrival(self, _: Msg) -> None:
        # We hear of a command as it is published, which is just before the stream has it.
        for delay in (0.005, 0.05):
            asyncio.get_running_loop().call_later(delay, self._arrived.set)

    async def _first_of_ours(self) -> RawStreamMsg | None:
        get, after = self._context.log.jetstream.get_msg, 0
        with suppress(NotFoundError):
            while True:
                message = await get(COMMAND_STREAM, after + 1, _SUBJECTS, next=True)
                if self._is_ours(_name(message)):
                    return message
                after = message.seq or 0
        return None

    def _is_ours(self, name: str) -> bool:
        return name in self._own or bool(self._every_command and name not in self._every_command)

    async def _answer_once(self, message: RawStreamMsg) -> None:
        log = self._context.log
        last = await log.last(answer_subject(message.seq or 0))
        if last and isinstance(last.event, Answer) and last.event.received == message.time:
            return
        *facts, answer = await self._decide(message)
        await log.append_all(facts)
        with suppress(Conflict):
            await log.append_if(answer, after=last.seq if last else 0)

    async def _decide(self, message: RawStreamMsg) -> Sequence[Event]:
        assert message.seq is not None
        assert message.time is not None
        name = _name(message)
        receipt = (text.one_line(name, 40), message.seq, message.time, self._context.clock())
        try:
            command = commands.parse(self._every_command or self._own, name, message.data or b"")
            order = Order(command, *receipt)
            explanation = command.explanation(order.now, order.received)
            return [*explanation, *await self._handlers[type(command)](order)]
        except Rejected as rejected:
            reason, candidates = text.reason(str(rejected)), rejected.candidates
        except Exception as error:
            if is_outage(error):
                raise
            logger.exception("command handler crashed", command=name)
            reason, candidates = f"A fault in ARI: {type(error).__name__}.", []
        logger.info("command rejected", reason=reason)
        return [Order(None, *receipt).answer(CommandRejected, reason, candidates=candidates)]

    async def _erase(self, message: RawStreamMsg) -> None:
        try:
            await self._context.log.jetstream.delete_msg(COMMAND_STREAM, message.seq or 0)
        except APIError:
            # Fine if a replica was quicker, which servers report in several ways.
            if (first := await self._first_of_ours()) and first.seq == message.seq:
                raise


def _name(message: RawStreamMsg) -> str:
    return (message.subject or "").removeprefix(COMMAND_PREFIX)
