"""Turns troubles into alerts: all the time in monitor, and once at the end of `ari run`."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

import structlog

from ari_common.database import fetch
from ari_common.events.alerts import AlertRaised
from ari_common.secrets import redact
from ari_common.service import SERVER_TROUBLE, Context, Loop
from ari_monitor import outbox
from ari_monitor.channels import TIMEOUT, channels
from ari_monitor.situation import birth_of, observe
from ari_monitor.sql import SQL
from ari_monitor.troubles import CRASH_AFTER, Trouble, troubles_in
from ari_monitor.watch import Watch

logger = structlog.get_logger()

_LOOK_EVERY = 10


class Alerter(Loop):
    name = "monitor alerts"

    def __init__(self, context: Context, watch: Watch) -> None:
        self._context = context
        self._watch = watch
        self._next_look = 0.0
        self._round: asyncio.Task[None] | None = None

    async def step(self) -> None:
        if self._round is None and time.monotonic() >= self._next_look:
            self._round = asyncio.create_task(self.look_and_send())
        if self._round is None:
            await asyncio.sleep(1)
        # A task of its own, so that a stop does not come between sending and recording it.
        elif (await asyncio.wait([self._round], timeout=1))[0]:
            finished, self._round = self._round, None
            self._next_look = time.monotonic() + _LOOK_EVERY
            # Trouble in monitor must not take the harvest down with it.
            if error := finished.exception():
                logger.error("alerts were not checked", problem=repr(error))

    async def is_done(self, last_seq: int) -> bool:
        return True

    async def drain(self) -> None:
        if self._round:
            with suppress(*SERVER_TROUBLE):
                await asyncio.wait_for(self._round, TIMEOUT)

    async def look_and_send(self) -> None:
        try:
            await self._watch.look()
        except SERVER_TROUBLE as error:
            logger.warning("monitor cannot see", problem=repr(error))
            if not self._context.log.client.is_connected:
                return
        troubles = self._watch.troubles
        await _send(self._context, troubles, eager=False)
        for trouble in troubles:
            self._watch.forget(trouble)


async def send_due_alerts(context: Context) -> None:
    """One round, on tables that hold the run's end. What fails is logged, and tried next time."""
    try:
        await _send(context, await _plain_troubles(context), eager=True)
    except SERVER_TROUBLE as error:
        logger.error("alerts were not checked", problem=repr(error))


async def _plain_troubles(context: Context) -> list[Trouble]:
    """Those that one look can be sure of, which leaves stalls out."""
    situation = await observe(context)
    found = [trouble for trouble in troubles_in(situation) if trouble.kind != "stalled"]
    doubt = CRASH_AFTER.total_seconds() - situation.database_uptime
    for crash in (t for t in found if t.kind == "run-crashed" and t.at >= situation.born):
        if doubt > 0 and not await context.log.last(_alert(context, crash).subject):
            await asyncio.sleep(doubt)
            return await _plain_troubles(context)
    return found


async def _send(context: Context, troubles: Sequence[Trouble], *, eager: bool) -> None:
    # What happened before a restore has been told, or is no longer so.
    born = await birth_of(context.log)
    alerts = {
        trouble.id: await outbox.raise_once(context.log, _alert(context, trouble))
        for trouble in troubles
        if trouble.at >= born
    }
    earlier = {alert.id: alert for alert in await _undelivered(context)}
    for alert in (earlier | alerts).values():
        await outbox.deliver(context, alert, eager=eager)


async def _undelivered(context: Context) -> list[AlertRaised]:
    """None while the tables cannot be read, which is a trouble of its own."""
    since, names = context.clock() - outbox.GIVE_UP_AFTER, list(channels(context.settings.monitor))
    with suppress(*SERVER_TROUBLE):
        async with asyncio.timeout(TIMEOUT), context.database.snapshot() as connection:
            return await fetch(connection, AlertRaised, SQL["undelivered"], since, names)
    return []


def _alert(context: Context, trouble: Trouble) -> AlertRaised:
    return AlertRaised(
        at=context.clock(),
        id=trouble.id,
        kind=trouble.kind,
        title=trouble.title,
        text=redact(trouble.text),
    )
