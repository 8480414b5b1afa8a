"""A metered source that keeps its own count, and the handler that calls it."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from ari_common.model.events.work import Call, Request
from ari_common.runtime.outcomes import Outcome
from tests.faults.virtual import later, now

DAY = 86_400
BUDGET = "source"
SERVICES = {"list": "finder", "item": "fetcher"}
LONGEST_JOURNEY = 0.05
COST = 10


def request(kind, id, priority=1.0):
    return Request(
        kind=kind, id=str(id), service=SERVICES[kind], budget=BUDGET, priority=priority, cost=COST
    )


@dataclass
class Received:
    at: float
    window: int
    token: int
    key: str
    page: int
    succeeded: bool


class Upstream:
    """A list has two pages, which name items. `broken` items fail for ever, each in its way."""

    def __init__(self, stream, chance, limits, skew):
        self.calls = []
        self.broken = {"item:0": chance.choice(["failed", "transient", "unreadable"])}
        self.down_until = 0
        self._stream = stream
        self._chance = chance
        self._limit = limits.calls
        self._offset = skew - limits.resets_at.hour * 3600
        self._tells_remaining = chance.random() < 0.5
        self._used = Counter()

    async def handle(self, process, job):
        page, reply = job.cursor(dict) or {"page": 1}, asyncio.Future()
        await process.awake()
        job.check()
        journey = self._chance.uniform(0, LONGEST_JOURNEY)
        later(journey, self._receive, process, job, page["page"], reply)
        outcome = await asyncio.shield(reply)
        longest = 20 if self._stream.suffers("call slow", 0.1) else 1
        await asyncio.sleep(self._chance.uniform(0, longest))
        await process.awake()
        return outcome

    def _receive(self, process, job, page, reply):
        window, into = divmod(now() + self._offset, DAY)
        self._used[window] += 1
        reset = process.clock() + timedelta(seconds=DAY - into)
        outcome = self._answer(job.issued, page, self._limit - self._used[window], reset)
        succeeded = outcome.call.verdict == "ok"
        self.calls.append(Received(now(), int(window), job.token, job.issued.key, page, succeeded))
        reply.set_result(outcome)

    def _answer(self, issued, page, left, reset):
        def call(verdict, **more):
            remaining = max(left, 0) if self._tells_remaining else None
            return Call(endpoint="get", verdict=verdict, remaining=remaining, cost=COST, **more)

        if left < 0:
            return Outcome("blocked", call("exhausted", resume_at=reset), "spent")
        if now() < self.down_until or self._stream.suffers("call failed", 0.05):
            return Outcome("transient", call("trouble"), "down")
        if result := self.broken.get(issued.key):
            return Outcome(result, call("refused" if result == "failed" else "trouble"), "broken")
        if issued.kind == "item":
            return Outcome("complete", call("ok"))
        found = [request("item", id, id % 3) for id in items_on(issued.key, page)]
        if page == 1:
            return Outcome("more", call("ok"), follow_ups=found, cursor={"page": 2})
        return Outcome("complete", call("ok"), follow_ups=found)


def items_on(key, page):
    """Neighbouring lists share an item."""
    first = 3 * int(key.removeprefix("list:")) + 2 * (page - 1)
    return [first, first + 1]
