"""What monitor reads: alerts, their deliveries, and running totals of calls."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from ari_common.model.events import Envelope
from ari_common.model.events.alerts import (
    AlertRaised,
    DeliveryClaimed,
    DeliveryEvent,
    DeliveryFailed,
)
from ari_common.model.events.work import LeaseExpired, WorkSettled
from ari_common.runtime.database import Connection
from ari_loader.table import Table


class Alert(Struct):
    id: str
    seq: int
    kind: str
    title: str
    text: str
    at: datetime


class Delivery(Struct):
    alert: str
    channel: str
    status: str
    attempts: int
    at: datetime
    reason: str | None


class CallTotal(Struct):
    budget: str
    kind: str
    outcome: str
    calls: int = 0
    cost: int = 0


ALERTS = Table("alerts", Alert, "id")
DELIVERIES = Table("deliveries", Delivery, "alert", "channel")
CALL_TOTALS = Table("call_totals", CallTotal, "budget", "kind", "outcome")


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    raised = {
        e.id: Alert(e.id, envelope.seq, e.kind, e.title, e.text, e.at)
        for envelope in envelopes
        if isinstance(e := envelope.event, AlertRaised)
    }
    await ALERTS.store(connection, raised.values())
    await _project_deliveries(connection, envelopes)
    await _project_totals(connection, envelopes)


async def _project_deliveries(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    events = [envelope.event for envelope in envelopes if isinstance(envelope.event, DeliveryEvent)]
    known = await DELIVERIES.load(connection, {event.alert for event in events})
    rows = {(row.alert, row.channel): row for row in known}
    for e in events:
        before = rows.get((e.alert, e.channel))
        status, reason = "sent", None
        if isinstance(e, DeliveryClaimed):
            status, reason = "sending", before.reason if before else None
        elif isinstance(e, DeliveryFailed):
            status, reason = "failed", e.reason
        rows[e.alert, e.channel] = Delivery(e.alert, e.channel, status, e.attempt, e.at, reason)
    await DELIVERIES.store(connection, rows.values())


async def _project_totals(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    calls = []
    for envelope in envelopes:
        match e := envelope.event:
            case WorkSettled() if e.call and e.call.sent:
                calls.append(((e.budget, e.key.split(":")[0], str(e.call.verdict)), e.call.cost))
            case LeaseExpired():
                calls.append(((e.budget, e.key.split(":")[0], "lost"), 0))
    known = await CALL_TOTALS.load(connection, {budget for (budget, _, _), _ in calls})
    totals = {(row.budget, row.kind, row.outcome): row for row in known}
    for labels, cost in calls:
        total = totals.setdefault(labels, CallTotal(*labels))
        total.calls += 1
        total.cost += cost
    await CALL_TOTALS.store(connection, totals.values())
