"""Makes an operator's orders again from what a record knows of them."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from ari_common.clock import DAWN_OF_TIME
from ari_common.model.events import Event
from ari_common.model.events.directory import (
    AgencyCorrected,
    AgencyHidden,
    AgentCorrected,
    AgentHidden,
)
from ari_common.model.events.work import Json


def reissued(
    now: datetime,
    kind: str,
    id: str,
    hidden: bool,
    hidden_order: int | None,
    corrections: Mapping[str, tuple[int, object]],
) -> list[Event]:
    """An order is known by its time, in microseconds. `corrections` give that, and the value."""

    def about(order: int) -> dict[str, Any]:
        return {"at": now, "received": DAWN_OF_TIME + timedelta(microseconds=order), kind: id}

    hide = AgentHidden if kind == "agent" else AgencyHidden
    correct = AgentCorrected if kind == "agent" else AgencyCorrected
    by_order: dict[int, Json] = defaultdict(dict)
    for name, (order, value) in corrections.items():
        by_order[order][name] = value
    events: list[Event] = [correct(**about(n), fields=fields) for n, fields in by_order.items()]
    if hidden_order:
        events.append(hide(**about(hidden_order), hidden=hidden))
    return events
