"""An operator's orders about pages, which outlive a restore of an older backup."""

from datetime import datetime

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
from ari_common.model.events.imports import ImportUndone, SalesReviewed
from ari_common.model.events.links import RecordsJudged
from ari_common.model.events.work import Json
from ari_processor.reissuing import reissued

# The same in any log that has the order.
OrderKey = tuple[type[Event], str, datetime]


def key_of(event: Event | None) -> OrderKey | None:
    """None unless it is such an order. The last one received wins, wherever it is in the log."""
    match event:
        case AgentHidden() | AgencyHidden() | AgentCorrected() | AgencyCorrected():
            return type(event), event.subject, event.received
        case ImportUndone() | SalesReviewed():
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
    values = {name: (said["order"], said["fields"].get(name)) for name, said in corrections.items()}
    events = reissued(now, kind, id, hidden, hidden_order, values)
    return {key: [event] for event in events if (key := key_of(event))}
