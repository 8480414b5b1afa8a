"""A harvest of many short days, each with a few faults. docs/reference/faults.md describes it."""

import asyncio
import hashlib
import itertools
import json
import math
import random
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress

from ari import embedded
from ari.services import SERVICES
from ari_common.model.places import Suburb
from ari_common.runtime.broker import COMMAND_PREFIX, until_answered
from ari_common.runtime.ledger import Ledger
from ari_common.runtime.ledger.work import DEAD, OPEN
from ari_common.runtime.reader import Reader
from ari_common.runtime.service import cancel, despite_outages
from ari_sandbox.faults import Fault
from ari_sources.domain.calls import BUDGET
from tests.chaos.faults import LEASE_SECONDS, small_disk
from tests.chaos.fleet import Fleet
from tests.chaos.permits import Permits
from tests.chaos.reader import ExportReader
from tests.chaos.text import Text
from tests.support.brokers import Brokers
from tests.support.rig import Rig
from tests.support.servers import Servers
from tests.support.waiting import eventually

DAILY_LIMIT = 10
AGENCIES_PER_SUBURB = 18
EVERYTHING = (*SERVICES, "quota", "loader", "processor", "enricher", "permits")
# Beside Domain's harvest, each of these services has work and stand-ins of its own.
WORKLOADS = {"enricher": Text, "permits": Permits}


def surname(seed):
    """Like no other, so that it can be searched for and no rule links it by mistake."""
    digest = hashlib.sha256(str(seed).encode()).digest()
    return "".join("bcdfglmnprstv"[byte % 13] + "aeiou"[byte % 5] for byte in digest[:7]).title()


def schedule(faults, most_a_day):
    """Keeps their order as far as it can."""
    days = []
    for fault in faults:
        free = (d for d in days if len(d) < most_a_day and fault.target not in d)
        if (day := next(free, None)) is None:
            days.append(day := {})
        day[fault.target] = fault
    return [list(day.values()) for day in days]


@asynccontextmanager
async def playing(folder, days, *, nodes=1, seed=0, services=EVERYTHING, sabotage=None):
    """A round on servers of its own, with work enough for that many days of faults."""
    async with AsyncExitStack() as held:
        brokers = await held.enter_async_context(Brokers(folder, nodes))
        urls = held.enter_context(embedded.postgres(folder / "servers"))
        held.enter_context(small_disk(folder / "export"))
        rig = Rig(_Unused(brokers.url, urls.writer, urls.reader, folder / "servers"), folder)
        round = Round(await held.enter_async_context(rig), brokers, seed, sabotage)
        await round.invent_a_world(days)
        round.workloads = {name: new(round) for name, new in WORKLOADS.items() if name in services}
        for workload in round.workloads.values():
            await workload.open()
        round.context = await held.enter_async_context(rig.session())
        held.push_async_callback(round.stop)
        await round.start(services)
        yield round


class _Unused(Servers):
    async def wipe(self):
        """There is nothing to wipe, and a new cluster may not be ready to be asked."""


class Round:
    """`seen` and `ledger` follow the log from outside. `commands` are those NATS acknowledged."""

    patience = 120

    def __init__(self, rig, brokers, seed, sabotage):
        self.rig, self.brokers = rig, brokers
        self.chance = random.Random(seed)
        self.fleet = Fleet(rig, sabotage)
        self.reader = ExportReader(rig.folder / "export" / "current")
        self.context, self.workloads = None, {}
        self.fired = Counter()
        self.seen, self.ledger = [], Ledger()
        self.commands = []
        self.agencies, self.erased, self.erased_ids = [], [], set()
        # For tests.chaos.records: agents imported or already used, and the breaches that it saw.
        self.imported, self.chosen, self.found = set(), set(), []
        self.serials = itertools.count()
        # An import links whatever is waiting, and would leave processor nothing to be struck in.
        self.turn_to_link = asyncio.Lock()
        self.days_with_a_freeze = defaultdict(set)
        self._calls_before_today = {}
        self._watchers = []
        rig.set(
            nats_replicas=len(brokers.nodes),
            export_dir=rig.folder / "export",
            site_dir=rig.folder / "export" / "site",
            domain_daily_limit=DAILY_LIMIT,
            lease_seconds=LEASE_SECONDS,
            refresh_days=0,
            monitor_port=0,
        )

    async def invent_a_world(self, days):
        suburbs = [
            Suburb(surname(number), "NSW", str(2000 + number), population=10_000)
            for number in range(math.ceil((days + 1) * DAILY_LIMIT / (AGENCIES_PER_SUBURB + 2)))
        ]
        await self.rig.start_sandbox(suburbs, agencies=AGENCIES_PER_SUBURB, agents=2, listings=0)
        self.agencies = [agency for suburb in suburbs for agency in self.rig.agencies(suburb)]
        for agency in self.agencies:
            agency.description = "An agency."
            agency.agents[1].last_name = surname(agency.agents[1].id)
        self.inject()

    async def start(self, services):
        """The first day is calm, so that there is an export to be spoilt."""
        self._watchers = [asyncio.create_task(watch()) for watch in (self._follow, self._supervise)]
        for name in services:
            self.fleet.start(name)
        await self._give_work()
        await eventually(lambda: self.is_day_over() and self._someone_to_erase(), self.patience)

    async def stop(self):
        failed = [task for task in self._watchers if task.done() and not task.cancelled()]
        await cancel(self._watchers)
        self.fleet.stop()
        for task in failed:
            task.result()

    async def day(self, faults=()):
        """The clock moves only between days, when no call is in flight."""
        self._calls_before_today = self.calls()
        strikes = [asyncio.create_task(self._strike(fault)) for fault in faults]
        try:
            await asyncio.sleep(0)
            if faults:
                await self._give_an_order()
            self.rig.next_day()
            self.fleet.days.value += 1
            if faults:
                await self._give_work()
            await asyncio.gather(*strikes)
            await eventually(self.is_day_over, self.patience)
        finally:
            await cancel(strikes)

    async def calm(self):
        """Days without faults until the work is done. What was parked gets one more chance."""
        for _ in range(2):
            # The verdicts say what was left undone.
            with suppress(TimeoutError):
                await self._finish_the_work()
            if parked := [key for key, work in self.ledger.work.items() if work.state in DEAD]:
                await self._send("retry", keys=parked)
                await eventually(lambda key=parked[0]: self.ledger.work[key].state not in DEAD)

    async def afterwards(self, faults):
        """Faults that need every other process stopped. Returns what they breached."""
        await self.context.database.close()
        self.found = []
        for fault in faults:
            await self._strike(fault)
        return self.found

    async def erase(self, agent, also=()):
        """`also` are the ids of their other records."""
        self.erased.append(agent)
        self.erased_ids |= {str(agent.id), *also}
        self.reader.may_go.add(str(agent.id))
        await self._send("erase", agent=agent.id)

    def is_day_over(self):
        if (budget := self.ledger.budgets.get(BUDGET)) is None or budget.leases:
            return False
        is_over = budget.as_of(self.rig.clock()).calls_left == 0 or self._is_harvested()
        return is_over and all(workload.is_day_over() for workload in self.workloads.values())

    def calls(self):
        """How many the stand-ins have had: Domain's, and those of each workload."""
        return {BUDGET: len(self.rig.sandbox.requests)} | {
            service: sum(len(stand_in.requests) for stand_in in workload.stand_ins.values())
            for service, workload in self.workloads.items()
        }

    async def mid_harvest(self, service=None):
        """Of the service's own workload, if it has one."""
        whose = service if service in self.workloads else BUDGET
        calls = self._calls_before_today[whose] + self.chance.randint(1, 4)
        await eventually(lambda: self.calls()[whose] >= calls, self.patience)

    def inject(self, *faults):
        """All other calls are a little slow, so that faults find some in flight."""
        self.rig.sandbox.faults.clear()
        for fault in (*faults, Fault(times=None, delay=0.1)):
            self.rig.sandbox.faults.add(fault)

    def _is_harvested(self):
        work = self.ledger.work
        is_all_known = all(f"agency:{agency.id}" in work for agency in self.agencies)
        return is_all_known and not any(
            w.state in OPEN for w in work.values() if w.budget == BUDGET
        )

    async def _finish_the_work(self):
        async def has_begun():
            return self.calls() != self._calls_before_today or await self._is_all_done()

        for _ in range(len(self.agencies) + len(self.imported)):
            if await self._is_all_done():
                return
            await self.day()
            # A day looks over before a planner has asked for its work.
            await eventually(has_begun, self.patience)
            await eventually(self.is_day_over, self.patience)

    async def _is_all_done(self):
        return self._is_harvested() and all([await w.is_done() for w in self.workloads.values()])

    async def _give_work(self):
        for workload in self.workloads.values():
            await workload.give_work()

    def _someone_to_erase(self):
        """With text, if any is being written."""
        ids = self.reader.agents_with_text if "enricher" in self.workloads else self.reader.agents
        return next((a.agents[1] for a in self.agencies if str(a.agents[1].id) in ids), None)

    async def _strike(self, fault):
        try:
            await fault.strike(self)
        except TimeoutError:
            raise AssertionError(f"{fault.name}: it never fired, or never healed") from None
        self.fired[fault.name] += 1

    async def _give_an_order(self):
        if not self.erased:
            await self.erase(self._someone_to_erase())
        else:
            phone = f"02 9000 {len(self.commands):04}"
            await self._send(
                "correct", agency=self.chance.choice(self.agencies).id, fields={"phone": phone}
            )

    async def _send(self, name, **command):
        publish, body = self.context.log.jetstream.publish, json.dumps(command).encode()
        ack = await until_answered(lambda: publish(COMMAND_PREFIX + name, body))
        self.commands.append(ack.seq)

    async def _follow(self):
        async with aclosing(Reader(self.context.log, after=0)) as reader:
            while True:
                for envelope in await despite_outages(
                    "round", lambda: reader.read(1), patience=None
                ):
                    self.seen.append(envelope)
                    self.ledger.apply(envelope)
                    for workload in self.workloads.values():
                        workload.apply(envelope.event)

    async def _supervise(self):
        while True:
            self.fleet.revive_accidents()
            self.reader.look()
            await asyncio.sleep(0.3)
