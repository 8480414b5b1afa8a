"""Turns problems into alerts: all the time in monitor, and once at the end of `ari run`."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

import structlog

from ari_common.model.events.alerts import AlertRaised
from ari_common.runtime.database import fetch
from ari_common.runtime.service import SERVER_ERRORS, Context, Loop
from ari_common.secrets import redact
from ari_monitor import outbox
from ari_monitor.channels import TIMEOUT, channels
from ari_monitor.detector import Detector, is_first_start
from ari_monitor.observation import creation_time, observe
from ari_monitor.problems import CRASH_AFTER, Problem, certain_problems
from ari_monitor.sql import SQL

logger = structlog.get_logger()

_CHECK_SECONDS = 10


class Alerter(Loop):
    name = "monitor alerts"

    def __init__(self, context: Context, detector: Detector) -> None:
        self._context = context
        self._detector = detector
        self._next_check = 0.0
        self._round: asyncio.Task[None] | None = None

    async def step(self) -> None:
        if self._round is None and time.monotonic() >= self._next_check:
            self._round = asyncio.create_task(self.check_and_send())
        if self._round is None:
            await asyncio.sleep(1)
        # A task of its own, so that a stop does not come between sending and recording it.
        elif (await asyncio.wait([self._round], timeout=1))[0]:
            finished, self._round = self._round, None
            self._next_check = time.monotonic() + _CHECK_SECONDS
            # A fault in monitor must not take the harvest down with it.
            if error := finished.exception():
                logger.error("alerts were not checked", problem=repr(error))

    async def is_done(self, last_seq: int) -> bool:
        return True

    async def drain(self) -> None:
        if self._round:
            with suppress(*SERVER_ERRORS):
                await asyncio.wait_for(self._round, TIMEOUT)

    async def check_and_send(self) -> None:
        try:
            await self._detector.observe()
        except SERVER_ERRORS as error:
            if await is_first_start(self._context.log, error):
                return
            logger.warning("monitor cannot see", problem=repr(error))
            if not self._context.log.client.is_connected:
                return
        problems = self._detector.problems
        await _send(self._context, problems, eager=False)
        for problem in problems:
            self._detector.forget(problem)


async def send_due_alerts(context: Context) -> None:
    """One round, on tables that hold the run's end. What fails is logged, and tried next time."""
    try:
        await _send(context, await _certain_problems(context), eager=True)
    except SERVER_ERRORS as error:
        logger.error("alerts were not checked", problem=repr(error))


async def _certain_problems(context: Context) -> list[Problem]:
    """Just after Postgres has started, a live run looks like one that crashed."""
    observation = await observe(context)
    found = certain_problems(observation)
    doubt = CRASH_AFTER.total_seconds() - observation.database_uptime
    crashes = [p for p in found if p.kind == "run-crashed" and p.at >= observation.log_created_at]
    for crash in crashes:
        if doubt > 0 and not await context.log.last(_alert(context, crash).subject):
            await asyncio.sleep(doubt)
            return await _certain_problems(context)
    return found


async def _send(context: Context, problems: Sequence[Problem], *, eager: bool) -> None:
    # What happened before a restore has been told, or is no longer so.
    log_created_at, now = await creation_time(context.log), context.clock()
    alerts = {
        problem.id: await outbox.raise_once(context.log, _alert(context, problem))
        for problem in problems
        if problem.at >= log_created_at
        and (eager or not problem.delay or problem.at + problem.delay <= now)
    }
    earlier = {alert.id: alert for alert in await _undelivered(context)}
    for alert in (earlier | alerts).values():
        await outbox.deliver(context, alert, eager=eager)


async def _undelivered(context: Context) -> list[AlertRaised]:
    """None while the tables cannot be read, which is a problem of its own."""
    since, names = context.clock() - outbox.GIVE_UP_AFTER, list(channels(context.settings.monitor))
    with suppress(*SERVER_ERRORS):
        async with asyncio.timeout(TIMEOUT), context.database.snapshot() as connection:
            return await fetch(connection, AlertRaised, SQL["undelivered"], since, names)
    return []


def _alert(context: Context, problem: Problem) -> AlertRaised:
    return AlertRaised(
        at=context.clock(),
        id=problem.id,
        kind=problem.kind,
        title=problem.title,
        text=redact(problem.text),
    )
