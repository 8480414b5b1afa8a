"""Raises each alert once, and delivers it once on each channel. The log alone decides."""

from datetime import datetime, timedelta
from typing import Literal

import structlog
from msgspec import Struct, structs

from ari_common.model.events import Event
from ari_common.model.events.alerts import (
    AlertRaised,
    Channel,
    DeliveryClaimed,
    DeliveryEvent,
    DeliveryFailed,
    DeliverySucceeded,
    delivery_subject,
)
from ari_common.runtime.log import Conflict, Log
from ari_common.runtime.service import Context
from ari_monitor.channels import Send, Undelivered, channels
from ari_monitor.observation import creation_time

logger = structlog.get_logger()

# A channel that is switched on gets no older news than this.
NEWS_FOR = timedelta(days=1)
GIVE_UP_AFTER = timedelta(days=7)
CLAIM_FOR = timedelta(minutes=3)
FIRST_RETRY = timedelta(seconds=30)
LONGEST_RETRY = timedelta(hours=1)
MAY_REPEAT = "ARI stopped while sending this, so you may have had it already."


class Delivery(Struct, frozen=True):
    """`passed` means that it was not ours to send: someone has, or it is not due."""

    channel: Channel
    result: Literal["sent", "failed", "passed"]
    reason: str | None = None


def is_due(alert: AlertRaised, last: Event | None, now: datetime, *, eager: bool) -> bool:
    """`last` is the latest event of this delivery. An `eager` sender will not be back soon."""
    age = now - alert.at
    match last:
        case DeliverySucceeded():
            return False
        case DeliveryClaimed():
            # Its sender died, before or after sending. A repeat is better than silence.
            return now >= last.until and age < GIVE_UP_AFTER
        case DeliveryFailed():
            return (eager or now >= last.retry_at) and age < GIVE_UP_AFTER
    return age < NEWS_FOR


def retry_wait(attempt: int) -> timedelta:
    return min(FIRST_RETRY * (1 << min(attempt - 1, 10)), LONGEST_RETRY)


async def raise_once(log: Log, alert: AlertRaised) -> AlertRaised:
    """The alert as it was first raised, by us or by another."""
    while not (known := await log.last(alert.subject)):
        try:
            await log.append_if(alert, after=0)
        except Conflict:
            continue
        logger.warning("alert raised", alert=alert.id, title=alert.title)
    return known.event if isinstance(known.event, AlertRaised) else alert


async def deliver(context: Context, alert: AlertRaised, *, eager: bool) -> list[Delivery]:
    senders = channels(context.settings.monitor)
    # A backup cannot know what was sent after it was taken.
    if senders and alert.at < await creation_time(context.log):
        return [Delivery(channel, "passed") for channel in senders]
    return [await _deliver(context, alert, *sender, eager) for sender in senders.items()]


async def _deliver(
    context: Context, alert: AlertRaised, channel: Channel, send: Send, eager: bool
) -> Delivery:
    log, now = context.log, context.clock()
    record = await log.last(delivery_subject(alert.id, channel))
    last = record.event if record else None
    if not is_due(alert, last, now, eager=eager):
        return Delivery(channel, "passed")
    attempt = last.attempt + 1 if isinstance(last, DeliveryEvent) else 1
    claim = DeliveryClaimed(
        at=now, alert=alert.id, channel=channel, attempt=attempt, until=now + CLAIM_FOR
    )
    if isinstance(last, DeliveryClaimed):
        alert = structs.replace(alert, text=f"{alert.text}\n{MAY_REPEAT}")
    try:
        seq = await log.append_if(claim, after=record.seq if record else 0)
        outcome = await _attempt(context, alert, claim, send)
        await log.append_if(outcome, after=seq)
    except Conflict:
        return Delivery(channel, "passed")
    if isinstance(outcome, DeliveryFailed):
        return Delivery(channel, "failed", outcome.reason)
    return Delivery(channel, "sent")


async def _attempt(
    context: Context, alert: AlertRaised, claim: DeliveryClaimed, send: Send
) -> DeliveryEvent:
    channel, attempt = claim.channel, claim.attempt
    try:
        await send(alert)
    except Undelivered as error:
        logger.error("alert not delivered", alert=alert.id, channel=channel, problem=str(error))
        return DeliveryFailed(
            at=context.clock(),
            alert=alert.id,
            channel=channel,
            attempt=attempt,
            reason=str(error),
            retry_at=context.clock() + retry_wait(attempt),
        )
    return DeliverySucceeded(at=context.clock(), alert=alert.id, channel=channel, attempt=attempt)
