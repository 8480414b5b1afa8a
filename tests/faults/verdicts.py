"""What must be true after a simulation, going by the upstream's own envelope."""

from collections import Counter

from ari_common.model.events.answers import OverrideAccepted
from ari_common.model.events.work import LeaseExpired
from ari_common.runtime.ledger.budget import CLOCK_MARGIN
from ari_common.runtime.ledger.work import OPEN
from ari_quota.backlog import Backlog, State
from tests.faults.upstream import COST, LONGEST_JOURNEY, items_on


def breaches(simulation):
    checks = (_windows, _money, _minutes, _repeats, _endings, _replicas)
    return [breach for check in checks for breach in check(simulation)]


def _windows(simulation):
    limits = simulation.limits
    for window, calls in Counter(call.window for call in simulation.upstream.calls).items():
        if calls > limits.calls:
            yield f"G1: {calls} calls in window {window}"


def _money(simulation):
    """No source keeps a day's count of money, so its window is the one that the token names."""
    envelopes, most = simulation.stream.envelopes, simulation.limits.money
    windows = Counter(envelopes[call.token - 1].event.dies_at for call in simulation.upstream.calls)
    for end, calls in windows.items():
        if most and calls * COST > most:
            yield f"G1: {calls * COST} spent in the window that ends at {end}"


def _minutes(simulation):
    """A minute is timed by a worker's clock and by quota's, so it is short by their difference."""
    most, times = simulation.limits.per_minute, [call.at for call in simulation.upstream.calls]
    minute = 60 - CLOCK_MARGIN.total_seconds() - LONGEST_JOURNEY
    for first, last in zip(times, times[most:], strict=False) if most else ():
        if last - first < minute:
            yield f"G1: {most + 1} calls in {last - first:.1f} s"


def _repeats(simulation):
    calls, events = simulation.upstream.calls, [r.event for r in simulation.stream.envelopes]
    for token, times in Counter(call.token for call in calls).items():
        if times > 1:
            yield f"G2: token {token} paid for {times} calls"
    in_flight = {event.token for event in events if isinstance(event, LeaseExpired)}
    overridden = Counter(
        key
        for event in events
        if isinstance(event, OverrideAccepted)
        for key in _reach(event.requests[0].key)
    )
    kept = Counter((c.key, c.page) for c in calls if c.succeeded and c.token not in in_flight)
    for (key, page), times in kept.items():
        if times > 1 + overridden[key]:
            yield f"G2: page {page} of {key} was fetched {times} times"


def _endings(simulation):
    yield from (f"G4: {mishap}" for mishap in simulation.mishaps)
    ledger = simulation.ledger
    fetched = {(call.key, call.page) for call in simulation.upstream.calls if call.succeeded}
    for key, work in ledger.work.items():
        pages = {(key, 1), (key, 2)} if work.kind == "list" else {(key, 1)}
        if work.state in OPEN or (work.state != "complete" and not work.reason):
            yield f"G4: {key} is left {work.state}"
        elif work.state == "complete" and not (pages <= fetched and _reach(key) <= {*ledger.work}):
            yield f"G3: {key} is complete, but was not all fetched and followed up"
    for override in ledger.active_overrides:
        yield f"G4: override {override.id} never ended"


def _replicas(simulation):
    """Whatever snapshot a replica started from, it knows what the whole log would tell it."""
    if simulation.mishaps:
        return
    if simulation.senseless:
        yield f"G3: event {simulation.senseless[0].seq} makes no sense after those before it"
        return
    whole = Backlog(State())
    for envelope in simulation.stream.envelopes:
        whole.apply(envelope)
    for slot in (0, 1):
        state = simulation.processes[slot].loop._backlog.state
        if state.position == whole.state.position and (
            (state.ledger, state.finished) != (whole.ledger, whole.state.finished)
        ):
            yield f"G3: quota replica {slot} disagrees with the log"


def _reach(key):
    pages = (1, 2) if key.startswith("list:") else ()
    return {key, *(f"item:{id}" for page in pages for id in items_on(key, page))}
