"""G1 to G8 of docs/how-it-works.md, judged by the sandbox and by what a reader finds."""

import re
from collections import Counter
from contextlib import suppress
from datetime import timedelta

from ari_common.model.events.answers import Answer
from ari_common.model.events.work import LeaseExpired, WorkSettled
from ari_exporter.site.keeping import MARK
from ari_sources.domain.calls import BUDGET
from tests.export.helpers import files_under
from tests.support.waiting import eventually


async def breaches(round, patience=60):
    """Ends the round. The exporter gets `patience` seconds to publish everything unaided."""
    rig = round.rig
    wanted = {str(agent.id) for agency in round.agencies for agent in agency.agents}
    wanted = (wanted | round.imported) - round.reader.may_go

    def is_settled():
        is_published = all(workload.is_published() for workload in round.workloads.values())
        is_published = is_published and _published(rig) == wanted == round.reader.on_the_site()
        return is_published and not _unanswered(round)

    with suppress(TimeoutError):
        await eventually(is_settled, patience)
    found = round.found + [f"G4: {accident}" for accident in round.fleet.accidents]
    if differing := wanted ^ _published(rig):
        found.append(f"G4, G8: {len(differing)} agents are missing from the export, or left in it")
    if differing := wanted ^ round.reader.on_the_site():
        found.append(f"G4, G7: {len(differing)} agents are missing from the site, or left on it")
    await round.stop()
    for check in (_calls, _repeats, _work, _commands, _pages):
        found += check(round)
    for workload in round.workloads.values():
        found += await workload.breaches()
    return found + [breach async for breach in _stores(round)]


def _published(rig):
    with suppress(OSError, ValueError):
        return rig.ids("agents")
    return set()


def days_over_the_limit(calls, most, late_days):
    """G1's stated limit: a call that was held up on its way out may land after the reset."""
    days = Counter(call.at.date() for call in calls)
    for day, count in days.items():
        eve = day - timedelta(days=1)
        paid_for_on_the_eve = max(most - days[eve], 0) if eve in late_days else 0
        if count > most + paid_for_on_the_eve:
            yield day, count


def is_lost(event, budget):
    """A call may be made again if its worker lost it, or if its reply was no use."""
    is_spoilt = isinstance(event, WorkSettled) and event.call and event.call.verdict == "trouble"
    return (is_spoilt or isinstance(event, LeaseExpired)) and event.budget == budget


def _calls(round):
    most, frozen = round.rig.settings().domain_daily_limit, round.days_with_a_freeze
    late_days = frozen["discovery"] | frozen["processor"]
    for day, calls in days_over_the_limit(round.rig.sandbox.requests, most, late_days):
        yield f"G1: {calls} calls on {day}"


def _repeats(round):
    excused = Counter(each.event.key for each in round.seen if is_lost(each.event, BUDGET))
    repeats = Counter(round.rig.urls) - Counter(set(round.rig.urls))
    for url, times in repeats.items():
        roster = re.fullmatch(r"/v1/agencies/(\d+)", url)
        if roster and times > excused[f"agency:{roster[1]}"]:
            yield f"G2: {url} was called {times + 1} times"
    in_flight = round.fired.total() * round.rig.settings().domain_concurrency
    if repeats.total() > min(excused.total(), in_flight):
        yield f"G2: {repeats.total()} calls were made again, and {excused.total()} had been lost"


def _work(round):
    """Text is skipped if its page goes or changes. Pages that need it are judged by the export."""
    for item in round.ledger.work.values():
        if item.state != "complete" and (item.kind, item.state) != ("text", "skipped"):
            yield f"G4: {item.key} is {item.state}"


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
    tables, files, calls = await rig.tables(), rig.files(), round.calls()
    site = _site(rig)
    if tables["quarantine"]:
        yield f"G3: events were quarantined: {tables['quarantine'][:3]}"
    await rig.servers.wipe_postgres()
    rig.set(export_dir=rig.folder / "rebuilt", site_dir=rig.folder / "rebuilt" / "site")
    await rig.export()
    rebuilt = await rig.tables()
    if differing := [name for name in tables if tables[name] != rebuilt[name]]:
        yield f"G3: these tables are not what the log makes: {differing}"
    if rig.files() != files or round.calls() != calls:
        yield "G5: a rebuild gave another export, or made a call"
    if _site(rig) != site:
        yield "G5: a rebuild gave another site"


def _site(rig):
    return files_under(rig.settings().site.dir) | {MARK: None}
