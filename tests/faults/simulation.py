"""Months of faults for two quota replicas and four workers. See docs/reference/faults.md."""

import asyncio
import random
from collections import Counter
from contextlib import ExitStack, contextmanager
from datetime import time, timedelta
from functools import partial
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

from ari_common.model import events
from ari_common.model.events import answers
from ari_common.model.events.decoding import decode
from ari_common.model.events.work import Limits, RunStarted, WorkRequested
from ari_common.runtime.ledger import Ledger
from ari_common.runtime.ledger.budget import CLOCK_MARGIN
from ari_common.runtime.ledger.work import OPEN
from ari_common.runtime.log import Log
from ari_common.runtime.service import SERVER_ERRORS, Context, first_of
from ari_common.runtime.settings import Settings
from ari_common.runtime.worker import Worker
from ari_quota.decisions import next_token_at
from ari_quota.service import UNLIMITED, Quota
from tests.faults import virtual
from tests.faults.upstream import BUDGET, COST, DAY, SERVICES, Upstream, request
from tests.faults.virtual import Process, Stream, later, now

SETTINGS = Settings()
ROLES = ["quota", "quota", "finder", "finder", "fetcher", "fetcher"]
STORMS = 4
MOST_TURNS_A_STORM = 15_000
DAYS_TO_RECOVER = 365


class Simulation:
    """`fired` counts the faults by name. `ledger` is the log's fold, apart from any replica's."""

    def __init__(self, seed, storms):
        self.chance = chance = random.Random(seed)
        self.fired = Counter()
        self.limits = Limits(
            calls=(calls := chance.randint(3, 8)),
            money=chance.choice([None, None, (calls - 1) * COST]),
            per_minute=chance.choice([None, 2, 5]),
            concurrency=chance.randint(1, 4),
            reserve=chance.randint(0, 2),
            resets_at=time(chance.randrange(24)),
            backs_off=chance.random() < 0.3,
        )
        self.stream = Stream(chance, self.fired)
        self.upstream = Upstream(self.stream, chance, self.limits, self._skew())
        self.ledger = Ledger()
        self.senseless, self.mishaps = [], []
        self.processes = {}
        self._storms = storms
        self._folded = 0
        self._numbers = count(1)

    async def run(self):
        for slot in range(len(ROLES)):
            self._start(slot)
        while BUDGET not in self._fold().budgets:
            await asyncio.sleep(1)
        for number in range(self._storms):
            await self._until_a_telling_moment()
            await self._storm(number)
        self.stream.stormy = False
        for _ in range(DAYS_TO_RECOVER):
            await asyncio.sleep(DAY)
            if not any(work.state in OPEN for work in self._fold().work.values()):
                break

    def _skew(self):
        """Any two clocks are within the margin of each other, and often only just."""
        most = CLOCK_MARGIN.total_seconds() / 2 - 0.05
        return self.chance.choice([-most, most, self.chance.uniform(-most, most)])

    def _fold(self):
        for envelope in self.stream.envelopes[self._folded :]:
            try:
                self.ledger.apply(envelope)
            except KeyError:
                self.senseless.append(envelope)
        self._folded = len(self.stream.envelopes)
        return self.ledger

    # Processes

    def _start(self, slot):
        process = self.processes[slot] = Process(self.stream, self._skew())
        log, role = Log(process, decode), ROLES[slot]
        log.is_accessible = True
        context = Context(SETTINGS, process.clock, log, None, f"run{next(self._numbers)}", None)
        if role == "quota":
            process.loop = Quota(context, {BUDGET: self.limits}, UNLIMITED)
            process.idle_seconds = partial(_idle_seconds, process)
        else:
            handlers = dict.fromkeys(SERVICES, partial(self.upstream.handle, process))
            process.loop = Worker(context, role, handlers)
        process.task = asyncio.create_task(_serve(context, role, process.loop))

    def _kill(self):
        slot = self.chance.randrange(len(ROLES))
        if not (process := self.processes[slot]).is_dead:
            self.fired[f"{ROLES[slot]} killed"] += 1
            process.is_dead = True
            process.task.cancel()
            later(self.chance.choice([0.1, 5, 60, 4000]), self._start, slot)

    def _freeze(self):
        slot = self.chance.randrange(len(ROLES))
        self.fired[f"{ROLES[slot]} frozen"] += 1
        self.processes[slot].frozen_until = now() + self.chance.choice([2, 12, 90, DAY])

    def _take_upstream_down(self):
        self.fired["outage"] += 1
        self.upstream.down_until = now() + self.chance.choice([5, 100, 7200])

    # The operator

    async def _until_a_telling_moment(self):
        """Days or weeks on, and mostly in the last seconds of a window."""
        day = now() // DAY + self.chance.randint(2, 40)
        reset = day * DAY + self.limits.resets_at.hour * 3600
        early = self.chance.uniform(0, self.chance.choice([8, 8, 30, 3700, DAY]))
        await asyncio.sleep(reset - early - now())

    async def _storm(self, number):
        faults = [self._kill, self._kill, self._freeze, self._take_upstream_down]
        for fault in self.chance.choices(faults, k=self.chance.randint(0, 4)):
            later(self.chance.uniform(0, self.chance.choice([2, 12])), fault)
        lists = [request("list", number, self.chance.random())]
        self._store(WorkRequested(at=self._time(), requests=lists))
        for _ in range(self.chance.randint(0, 2)):
            await asyncio.sleep(self.chance.uniform(0, 4))
            self.chance.choice([self._override, self._override, self._cancel, self._skip])(number)

    def _override(self, number):
        kind, most = self.chance.choice([("list", number), ("item", 3 * number + 3)])
        self._answer(
            answers.OverrideAccepted,
            target=kind,
            requests=[request(kind, self.chance.randint(0, most))],
            priority=1000,
            estimated_calls=1,
            expires_at=self.chance.choice([None, self._time() + timedelta(seconds=20)]),
        )

    def _cancel(self, _):
        for override in self._fold().active_overrides[:1]:
            self._answer(answers.OverrideCancelled, override=override.id)

    def _skip(self, _):
        keys = [work.key for work in self._fold().work.values() if work.state in OPEN][:2]
        self._answer(answers.WorkSkipped, keys=keys)
        later(self.chance.uniform(0, 15), partial(self._answer, answers.WorkRetried, keys=keys))

    def _answer(self, kind, **effect):
        self.fired[kind.__name__] += 1
        at, number = self._time(), next(self._numbers)
        self._store(kind(at=at, command=number, received=at, name="", message="", **effect))

    def _store(self, event):
        self.stream.store(event.subject, events.encode(event), None)

    def _time(self):
        return virtual.EPOCH + timedelta(seconds=now())


async def _serve(context, role, loop):
    started = RunStarted(
        at=context.clock(), run=context.run, command="", services=[role], budgets=[], settings={}
    )
    await context.log.append(started)
    while True:
        try:
            await loop.step()
        except SERVER_ERRORS:
            await asyncio.sleep(1)


def _idle_seconds(process, asked_for):
    """How long a quota that has nothing to do would go on finding nothing."""
    if asked_for < 0.25:
        return 0
    backlog, clock = process.loop._backlog, process.clock()
    ledger = backlog.ledger
    moments = [
        next_token_at(backlog, clock),
        *(lease.until for budget in ledger.budgets.values() for lease in budget.leases.values()),
        *(override.expires_at for override in ledger.active_overrides if override.expires_at),
    ]
    return (min(moments) - clock).total_seconds() + 0.001


@contextmanager
def _stand_ins(chance):
    silent = SimpleNamespace(info=_ignore, warning=_ignore, error=_ignore, exception=_reraise)
    replaced = {
        "ari_common.runtime.broker.time": SimpleNamespace(monotonic=now),
        "ari_common.runtime.worker.Inbox": virtual.Inbox,
        "ari_common.runtime.worker.logger": silent,
        "ari_common.runtime.worker.random": chance,
        "ari_quota.service.Reader": virtual.Reader,
        "ari_quota.service.SNAPSHOT_EVERY": 25,
        "ari_quota.service.logger": silent,
        "ari_quota.service.time": SimpleNamespace(monotonic=now),
        "ari_quota.snapshots.Blobs": virtual.Blobs,
        "ari_quota.snapshots.logger": silent,
    }
    with ExitStack() as patches:
        for name, stand_in in replaced.items():
            patches.enter_context(patch(name, stand_in))
        yield


def _ignore(*_, **__):
    pass


def _reraise(*_, **__):
    raise


def simulate(seed, storms=STORMS):
    simulation = Simulation(seed, storms)
    loop = virtual.VirtualLoop(storms * MOST_TURNS_A_STORM)
    with _stand_ins(simulation.chance), asyncio.Runner(loop_factory=lambda: loop) as runner:
        if runner.run(first_of(simulation.run(), loop.overrun.wait())):
            simulation.mishaps.append("it never came to rest")
        for process in simulation.processes.values():
            if process.task.done() and not process.task.cancelled():
                simulation.mishaps.append(f"a process crashed: {process.task.exception()!r}")
            process.is_dead = True
    return simulation
