"""The dashboard's first line: is ARI healthy, and if not, why not."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from ari_common.text import counted
from ari_monitor.observation import Observation, Source
from ari_monitor.problems import MOST_FAILED, Problem, describe_parked, source_name
from ari_monitor.totals import Totals

Level = Literal["good", "idle", "warning", "bad"]

_WITH_DOMAIN = "`ari run` or `ari up` starts the harvest, and `ari demo` tries it without a key."
_WITHOUT_DOMAIN = "`ari import` loads your own files, and `ari demo` tries ARI with none."


class Concern(Struct):
    level: Level
    title: str
    text: str


class Summary(Struct):
    level: Level
    headline: str
    activity: str
    concerns: list[Concern]


def before_any_data(*, has_domain: bool) -> Summary:
    if has_domain:
        return Summary("idle", "Nothing has been harvested yet", _WITH_DOMAIN, [])
    return Summary("idle", "Ready for data", _WITHOUT_DOMAIN, [])


def summarise(observation: Observation, problems: Sequence[Problem], totals: Totals) -> Summary:
    concerns = [Concern("warning" if p.is_over else "bad", p.title, p.text) for p in problems]
    concerns += _lesser_concerns(observation, problems, totals)
    concerns.sort(key=lambda concern: concern.level != "bad")
    is_empty = not (totals.work or totals.permits or any(totals.in_tables.values()))
    if domain := observation.domain:
        activity = _domain_activity(domain, observation, totals)
    else:
        activity = _WITHOUT_DOMAIN if is_empty else _other_activity(observation)
    if concerns and concerns[0].level == "bad":
        return Summary("bad", "ARI needs you", activity, concerns)
    if concerns:
        return Summary("warning", "Worth a look", activity, concerns)
    if is_empty or (domain and not totals.work):
        return before_any_data(has_domain=bool(domain))
    return Summary("good", "All is well", activity, [])


def _lesser_concerns(
    observation: Observation, problems: Sequence[Problem], totals: Totals
) -> Iterator[Concern]:
    for failing in totals.failing_channels:
        title = f"{counted(failing.alerts, 'alert')} not delivered by {failing.channel}"
        yield Concern("bad", title, f"At the last try, {failing.reason}. ARI will try again.")
    if totals.quarantined:
        title = f"{counted(totals.quarantined, 'event')} could not be applied"
        yield Concern("warning", title, "`ari status` lists them.")
    if observation.export_is_left_behind:
        advice = "`ari export` publishes them, or says why it cannot."
        yield Concern("warning", "The last changes have not been exported", advice)
    yield from _parked_work(observation, problems)
    told = {problem.title for problem in problems}
    for name, source in observation.sources.items():
        pause = source.budget.health.pause(observation.now)
        down = f"{source_name(name)} seems to be down"
        if pause and pause.cause == "operator":
            yield Concern("warning", f"An operator has paused {name}", f"`ari resume {name}`")
        elif pause and pause.cause == "outage" and down not in told:
            yield Concern("warning", down, pause.reason)


def _parked_work(observation: Observation, problems: Sequence[Problem]) -> Iterator[Concern]:
    told = {p.case.rpartition("-")[0] for p in problems if p.kind == "work-parked"}
    many = {p.kind: p for p in observation.parked if p.dead > p.ended * MOST_FAILED}
    for kind, parked in many.items():
        if kind not in told:
            yield Concern("warning", *describe_parked(parked))


def _other_activity(observation: Observation) -> str:
    due = [name for name, source in observation.sources.items() if source.waiting]
    return f"Work is due on {', '.join(due)}." if due else "No work is due."


def _domain_activity(domain: Source, observation: Observation, totals: Totals) -> str:
    budget, now = domain.budget, observation.now
    if not totals.work:
        return _WITH_DOMAIN
    if pause := budget.health.pause(now):
        until = f" until {pause.until:%H:%M} UTC" if pause.until else ""
        return f"Calls to Domain are on hold{until}."
    if (budget.calls_left or 0) <= budget.reserved(now):
        return f"Today's budget is spent. The next opens at {budget.window_end:%H:%M} UTC."
    if not observation.is_harvesting:
        return "No run is going on. The next `ari run` has calls to spend."
    if domain.waiting:
        return "Harvesting now."
    return "Nothing is due from Domain."
