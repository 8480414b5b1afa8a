"""An operator's orders about pages, which outlive a restore of an older backup."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from typing import Any

from ari_common.model.events import Event
from ari_common.model.events.content import (
    AgentTextPinned,
    AgentTextRejected,
    TextPinned,
    TextRejected,
)
from ari_common.model.events.directory import (
    AgencyCorrected,
    AgencyHidden,
    AgentCorrected,
    AgentHidden,
    SaleExcluded,
)
from ari_common.model.events.links import RecordsJudged
from ari_common.model.events.work import Json

# The same in any log that has the order.
OrderKey = tuple[type[Event], str, datetime]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def key_of(event: Event | None) -> OrderKey | None:
    """None unless it is such an order. The last one received wins, wherever it is in the log."""
    match event:
        case AgentHidden() | AgencyHidden() | AgentCorrected() | AgencyCorrected():
            return type(event), event.subject, event.received
        case TextPinned() | AgentTextPinned() | RecordsJudged() | SaleExcluded() if event.received:
            return type(event), event.subject, event.received
        case TextRejected() | AgentTextRejected():
            return type(event), event.subject, event.at
    return None


def in_row(
    now: datetime,
    kind: str,
    id: str,
    hidden: bool,
    hidden_order: int | None,
    corrections: dict[str, Json],
) -> dict[OrderKey, list[Event]]:
    """The hide and the corrections that made a row of the tables what it is."""

    def about(order: int) -> dict[str, Any]:
        return {"at": now, "received": _EPOCH + timedelta(microseconds=order), kind: id}

    hide = AgentHidden if kind == "agent" else AgencyHidden
    correct = AgentCorrected if kind == "agent" else AgencyCorrected
    by_order: dict[int, Json] = defaultdict(dict)
    for name, said in corrections.items():
        by_order[said["order"]][name] = said["fields"].get(name)
    events: list[Event] = [correct(**about(n), fields=fields) for n, fields in by_order.items()]
    if hidden_order:
        events.append(hide(**about(hidden_order), hidden=hidden))
    return {key: [event] for event in events if (key := key_of(event))}
