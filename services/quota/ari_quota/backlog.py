"""The ledger, indexed so that the most valuable work is found at once."""

import heapq
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

import msgspec
from msgspec import Struct, field

from ari_common.clock import DAWN_OF_TIME
from ari_common.model.events import Envelope
from ari_common.model.events.work import Json, Request, RunStarted, TokenClaimed, TokenLapsed
from ari_common.runtime.ledger import Ledger, keys_named_by
from ari_common.runtime.ledger.work import Work

WAITING = ("pending", "retry")
FIRST_ABSENCE = timedelta(seconds=5)
LONGEST_ABSENCE = timedelta(minutes=5)


class Presence(Struct):
    """`missed` counts the times that a service let tokens lapse since it was `heard` in the log.

    Tokens that were already out at the `last_miss` are part of it: one stall loses them all.
    """

    heard: int = 0
    last_miss: int = 0
    missed: int = 0
    next_offer: datetime = DAWN_OF_TIME


class Finished(Struct, array_like=True):
    """What reopening needs of complete work. The request that reopens it brings the rest."""

    began: int
    revision: int
    seq: int
    bookmark: Json | None


class State(Struct):
    """All that quota knows at `position`, which is what a snapshot holds.

    Complete work is most of it, and is kept packed in `finished` and not in the ledger.
    """

    position: int = 0
    ledger: Ledger = field(default_factory=Ledger)
    services: dict[str, Presence] = {}
    finished: dict[str, bytes] = {}


class Backlog:
    """Entries stay in the heaps when their work moves on, and are dropped on reaching the top."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.ledger = state.ledger
        self._ready: dict[str, dict[str, list[tuple[float, str]]]] = defaultdict(dict)
        self._retries: dict[str, list[tuple[datetime, str]]] = defaultdict(list)
        for work in self.ledger.work.values():
            self._enqueue(work)

    def apply(self, envelope: Envelope) -> None:
        self.state.position = envelope.seq
        keys = keys_named_by(envelope.event)
        for key in keys:
            self._unpack(key)
        before = {key: self._queued_as(key) for key in keys}
        try:
            self.ledger.apply(envelope)
            self._note_presence(envelope)
        finally:
            for key, was in before.items():
                if self._queued_as(key) != was:
                    self._enqueue(self.ledger.work[key])
                self._pack_if_complete(key)

    def presence(self, service: str) -> Presence:
        return self.state.services.setdefault(service, Presence())

    def best(self, budget: str, now: datetime, avoid: Collection[str] = ()) -> list[Work]:
        """Each service's most valuable work that is due and not in `avoid`."""
        self._promote_retries(budget, now)
        found = (self._top(heap, now, avoid) for heap in self._ready[budget].values())
        return [work for work in found if work]

    def next_retry(self, budget: str) -> Work | None:
        heap = self._retries[budget]
        while heap:
            if (work := self.ledger.work.get(heap[0][1])) and work.retry_at == heap[0][0]:
                return work
            heapq.heappop(heap)
        return None

    def _pack_if_complete(self, key: str) -> None:
        if (work := self.ledger.work.get(key)) and work.state == "complete":
            finished = Finished(work.began, work.revision, work.seq, work.bookmark)
            self.state.finished[key] = msgspec.msgpack.encode(finished)
            del self.ledger.work[key]

    def _unpack(self, key: str) -> None:
        if packed := self.state.finished.pop(key, None):
            kept = msgspec.structs.asdict(msgspec.msgpack.decode(packed, type=Finished))
            kind, id = key.split(":", 1)
            blank = Request(kind=kind, id=id, service="", budget="", priority=0)
            work = Work.of(blank, DAWN_OF_TIME, None)
            self.ledger.work[key] = msgspec.structs.replace(work, state="complete", **kept)

    def _top(
        self, heap: list[tuple[float, str]], now: datetime, avoid: Collection[str]
    ) -> Work | None:
        set_aside, found = [], None
        while heap and not found:
            work = self.ledger.work.get(heap[0][1])
            if not work or not is_due(work, now) or work.priority != -heap[0][0]:
                heapq.heappop(heap)
            elif work.key in avoid:
                set_aside.append(heapq.heappop(heap))
            else:
                found = work
        for entry in set_aside:
            heapq.heappush(heap, entry)
        return found

    def _promote_retries(self, budget: str, now: datetime) -> None:
        while (work := self.next_retry(budget)) and is_due(work, now):
            heapq.heappop(self._retries[budget])
            self._make_ready(work)

    def _queued_as(self, key: str) -> tuple[float, datetime | None] | None:
        work = self.ledger.work.get(key)
        return (work.priority, work.retry_at) if work and work.state in WAITING else None

    def _enqueue(self, work: Work) -> None:
        if work.retry_at:
            heapq.heappush(self._retries[work.budget], (work.retry_at, work.key))
        elif work.state in WAITING:
            self._make_ready(work)

    def _make_ready(self, work: Work) -> None:
        heap = self._ready[work.budget].setdefault(work.service, [])
        heapq.heappush(heap, (-work.priority, work.key))

    def _note_presence(self, envelope: Envelope) -> None:
        match event := envelope.event:
            case RunStarted():
                self.state.services |= {name: Presence(envelope.seq) for name in event.services}
            case TokenClaimed():
                self.state.services[self.ledger.work[event.key].service] = Presence(envelope.seq)
            case TokenLapsed():
                presence = self.presence(self.ledger.work[event.key].service)
                if event.token > max(presence.heard, presence.last_miss):
                    absence = FIRST_ABSENCE * 2 ** min(presence.missed, 10)
                    presence.next_offer = event.at + min(absence, LONGEST_ABSENCE)
                    presence.missed, presence.last_miss = presence.missed + 1, envelope.seq


def is_due(work: Work, now: datetime) -> bool:
    return work.state in WAITING and (work.retry_at is None or work.retry_at <= now)
