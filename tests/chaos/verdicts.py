"""G1 to G8 of docs/how-it-works.md, judged by the sandbox and by what a reader finds."""

import json
import re
from collections import Counter
from contextlib import suppress
from datetime import timedelta

from ari_common.model.events.answers import Answer
from ari_common.model.events.work import LeaseExpired, WorkSettled
from tests.support.waiting import eventually

SECTIONS = ("agents", "agencies", "suburbs")


class ExportReader:
    """A site's build, run again and again. `agents` are all that it has ever found."""

    def __init__(self, current):
        self.agents, self.may_go, self.problems = set(), set(), set()
        self.releases = 0
        self._current = current
        self._checked = None

    def look(self):
        release = self._current.resolve()
        try:
            if not self.agents and not self._current.exists():
                return
            if (state := self._state_of(release)) != self._checked:
                self._read(release)
                self._checked, self.releases = state, self.releases + 1
        except (OSError, ValueError) as problem:
            # A release that has been replaced may be taken from under a slow reader.
            if self._current.resolve() == release:
                self.problems.add(str(problem))

    def _state_of(self, release):
        return release, {path.name: path.stat().st_mtime_ns for path in release.iterdir()}

    def _read(self, release):
        def load(name):
            return json.loads((release / f"{name}.json").read_bytes())

        counts = load("manifest")["counts"]
        for section in SECTIONS:
            index = load(section)
            if len(index) != counts[section]:
                raise ValueError(f"{len(index)} {section}, but the manifest has {counts[section]}")
            if any(load(f"{section}/{entry['slug']}")["id"] != entry["id"] for entry in index):
                raise ValueError(f"a page of {section} is not the one in the index")
        agents = {entry["id"] for entry in load("agents")}
        if lost := self.agents - agents - self.may_go:
            raise ValueError(f"{len(lost)} agents have lost their pages")
        self.agents |= agents


async def breaches(round, patience=60):
    """Ends the round. The exporter gets `patience` seconds to publish everything unaided."""
    rig = round.rig
    wanted = {str(agent.id) for agency in round.agencies for agent in agency.agents}
    wanted = (wanted | round.imported) - round.reader.may_go
    with suppress(TimeoutError):
        await eventually(lambda: _published(rig) == wanted and not _unanswered(round), patience)
    found = round.found + [f"G4: {accident}" for accident in round.fleet.accidents]
    if differing := wanted ^ _published(rig):
        found.append(f"G4, G8: {len(differing)} agents are missing from the export, or left in it")
    await round.stop()
    for check in (_calls, _repeats, _work, _commands, _pages):
        found += check(round)
    return found + [breach async for breach in _stores(round)]


def _published(rig):
    with suppress(OSError, ValueError):
        return rig.ids("agents")
    return set()


def _calls(round):
    """G1's stated limit: a call that was frozen on its way out may land after the reset."""
    most = round.rig.settings().domain_daily_limit
    days = Counter(call.at.date() for call in round.rig.sandbox.requests)
    for day, calls in days.items():
        eve = day - timedelta(days=1)
        paid_for_on_the_eve = max(most - days[eve], 0) if eve in round.days_with_a_freeze else 0
        if calls > most + paid_for_on_the_eve:
            yield f"G1: {calls} calls on {day}"


def _repeats(round):
    """A call may be made again if its worker lost it, or if its reply was no use."""
    excused = Counter(
        event.key
        for event in (envelope.event for envelope in round.seen)
        if isinstance(event, LeaseExpired)
        or (isinstance(event, WorkSettled) and event.call and event.call.verdict == "trouble")
    )
    repeats = Counter(round.rig.urls) - Counter(set(round.rig.urls))
    for url, times in repeats.items():
        roster = re.fullmatch(r"/v1/agencies/(\d+)", url)
        if roster and times > excused[f"agency:{roster[1]}"]:
            yield f"G2: {url} was called {times + 1} times"
    in_flight = round.fired.total() * round.rig.settings().domain_concurrency
    if repeats.total() > min(excused.total(), in_flight):
        yield f"G2: {repeats.total()} calls were made again, and {excused.total()} had been lost"


def _work(round):
    work = round.ledger.work.values()
    return [f"G4: {item.key} is {item.state}" for item in work if item.state != "complete"]


def answers(round):
    return Counter(r.event.command for r in round.seen if isinstance(r.event, Answer))


def _unanswered(round):
    return set(round.commands) - set(answers(round))


def _commands(round):
    given = answers(round)
    return [f"G8: command {n} has {given[n]} answers" for n in round.commands if given[n] != 1]


def _pages(round):
    return [f"G6: {problem}" for problem in sorted(round.reader.problems)]


async def traces_of_the_erased(round):
    stored = (await round.rig.everything_stored()).lower()
    left = (agent for agent in round.erased if agent.last_name.lower() in stored)
    return [f"G7: the erased agent {agent.id} is still stored" for agent in left]


async def _stores(round):
    rig = round.rig
    await rig.export()
    kept = {envelope.seq: envelope.data for envelope in await rig.envelopes()}
    for envelope in round.seen:
        is_erased = getattr(envelope.event, "agent", None) in round.erased_ids
        if kept.get(envelope.seq) != envelope.data and not is_erased:
            yield f"G3: event {envelope.seq} is no longer in the log as it was read"
    for trace in await traces_of_the_erased(round):
        yield trace
    tables, files, calls = await rig.tables(), rig.files(), len(rig.urls)
    if tables["quarantine"]:
        yield f"G3: events were quarantined: {tables['quarantine'][:3]}"
    await rig.servers.wipe_postgres()
    rig.set(export_dir=rig.folder / "rebuilt")
    await rig.export()
    rebuilt = await rig.tables()
    if differing := [name for name in tables if tables[name] != rebuilt[name]]:
        yield f"G3: these tables are not what the log makes: {differing}"
    if rig.files() != files or len(rig.urls) != calls:
        yield "G5: a rebuild gave another export, or made a call"
