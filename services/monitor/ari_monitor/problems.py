"""What is wrong, going by one observation. A problem has the same id for whoever sees it."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from ari_common.runtime.ledger.budget import WINDOW
from ari_common.text import counted
from ari_monitor.intake import HOW_TO_CLEAR, File, named, waiting
from ari_monitor.observation import Observation, Parked, Run, Source
from ari_sources.domain import calls

Kind = Literal[
    "auth-failed",
    "portal-blocked",
    "misconfigured",
    "quota-gone",
    "source-down",
    "run-crashed",
    "run-failed",
    "no-run",
    "stalled",
    "work-parked",
    "backup-failed",
    "backup-overdue",
    "file-refused",
    "sales-held",
]

# A live run has no session for a few seconds after Postgres restarts or the network drops.
CRASH_AFTER = timedelta(seconds=15)
STALL_AFTER = timedelta(minutes=10)
OUTAGE_AFTER = timedelta(hours=1)
# Our count and Domain's differ a little in ordinary use.
TOLERATED_SHORTFALL = 0.05
# Some work always fails. Over the first share it is worth a look, and from the second an alert.
MOST_FAILED = 0.05
ALARMING_SHARE = 0.5
FEWEST_TO_ALARM = 3
USUAL_BACKUP_DAYS = 2
# Files are read one by one, and those that are passed over in this time share an alert.
GATHER_FILES_FOR = timedelta(minutes=1)


class Problem(Struct, frozen=True):
    """It counts once it has been seen for `patience`, with the same `case` all that time.

    `at` is when it happened. One that `is_over` needs a look, but holds nothing up now.
    A monitor shows it at once, but alerts only `delay` after it happened.
    """

    kind: Kind
    case: str
    title: str
    text: str
    at: datetime
    patience: timedelta = timedelta(0)
    is_over: bool = False
    delay: timedelta = timedelta(0)

    @property
    def id(self) -> str:
        return f"{self.kind}-{self.case}"


def problems_in(observation: Observation) -> list[Problem]:
    found: list[Problem] = []
    if domain := observation.domain:
        found += [*_quota_gone(domain, observation), *_no_run(domain, observation)]
    found += _stalled_services(observation)
    for source in observation.sources.values():
        for rule in _source_problems, _beyond_the_cap, _stalled_budget:
            found += rule(source, observation)
    for run in observation.runs:
        if run.status != "running" and not run.repeats:
            found.append(_ended_badly(run, observation))
    return found + standing_problems(observation)


def standing_problems(observation: Observation) -> list[Problem]:
    """Those that last until an operator acts, though no call or run goes wrong meanwhile."""
    alarming = {
        parked.kind: parked
        for parked in observation.parked
        if parked.dead >= max(parked.ended * ALARMING_SHARE, FEWEST_TO_ALARM)
    }
    return [
        *map(_work_parked, alarming.values()),
        *_backup_problems(observation),
        *_files_refused(observation),
        *_sales_held(observation),
    ]


def certain_problems(observation: Observation) -> list[Problem]:
    """Those that one observation can tell, which leaves stalls out."""
    return [problem for problem in problems_in(observation) if problem.kind != "stalled"]


def describe_parked(parked: Parked) -> tuple[str, str]:
    """A title and a text."""
    return (
        f"{parked.dead:,} of {counted(parked.ended, f'{parked.kind} item')} failed",
        f"The commonest reason: {parked.reason or 'none given'}\n"
        f"`ari work list --dead` lists them; `ari work retry --kind {parked.kind}` retries them.",
    )


def unreadable_tables(now: datetime) -> Problem:
    text = "Until it can, it sees no other problem. Run `ari doctor`."
    return _stall("postgres", f"{now:%Y%m%d}", "monitor cannot read Postgres", text, now)


def source_name(budget: str) -> str:
    known = {calls.BUDGET: "Domain", "model": "The model's provider"}
    return known.get(budget) or f"The portal {budget.removeprefix('portal-')}"


def _work_parked(parked: Parked) -> Problem:
    case = f"{parked.kind}-{parked.at:%Y%m%d}"
    return Problem("work-parked", case, *describe_parked(parked), parked.at)


def _backup_problems(observation: Observation) -> Iterator[Problem]:
    """Without the setting, backups are expected only of someone who has made one."""
    last, days, now = observation.backup, observation.backup_days, observation.now
    saved_at = last.saved_at if last else None
    good = f"The last good one was at {_when(saved_at)}." if saved_at else "No good one is known."
    if last and last.problem:
        text = f"{last.problem}\n{good}"
        yield Problem("backup-failed", f"{last.at:%Y%m%d}", "The backup failed", text, last.at)
        return
    days = USUAL_BACKUP_DAYS if days is None and saved_at else days
    since = saved_at or observation.log_created_at
    if days and now - since > timedelta(days=days):
        text = (
            f"{good} Run `ari backup`, and check cron. "
            "ARI_MONITOR_BACKUP_DAYS sets how often one is expected; 0 is never."
        )
        title = f"No backup for over {counted(days, 'day')}"
        yield Problem("backup-overdue", _stamp(since), title, text, since + timedelta(days=days))


def _files_refused(observation: Observation) -> Iterator[Problem]:
    """One for them all. Its case never goes back, or mending a file would alert for the rest."""

    def case_of(file: File) -> str:
        return f"{_stamp(file.at)}-{file.at:%f}"

    if not (files := observation.intake.refused):
        return
    told = observation.intake.files_alert.removeprefix("file-refused-")
    news = (f.at for f in files if case_of(f) > told and f.at >= observation.log_created_at)
    case, at = max(told, *map(case_of, files)), min(news, default=files[0].at)
    title = f"{counted(len(files), 'file was', 'files were')} passed over"
    text = "\n".join([*named(files), HOW_TO_CLEAR])
    yield Problem("file-refused", case, title, text, at, delay=GATHER_FILES_FOR)


def _sales_held(observation: Observation) -> Iterator[Problem]:
    """Those that begin to wait after today's alert get tomorrow's."""
    intake, now = observation.intake, observation.now
    if intake.held_sales:
        told = intake.sales_alert.removeprefix("sales-held-")
        case = f"{now:%Y%m%d}" if intake.is_held_since_alert else told
        text = "A sale with a value that is hard to believe counts nowhere. See `ari review`."
        yield Problem("sales-held", case, waiting(intake.held_sales), text, now, is_over=True)


def _case_of(source: Source, observation: Observation) -> str:
    """Every start tries again. It is the same case until a call has worked."""
    created = observation.log_created_at
    return f"{source.budget.name}-{_stamp(max(source.last_success_at or created, created))}"


def _source_problems(source: Source, observation: Observation) -> Iterator[Problem]:
    name, health = source.budget.name, source.budget.health
    who, pause = source_name(name), health.pause(observation.now)
    case = _case_of(source, observation)
    at = source.last_call_at or observation.now
    if pause is None:
        return
    if pause.cause == "denied" and health.misconfigured:
        text = f"{pause.reason}\nNo work is lost."
        yield Problem("misconfigured", case, f"ARI's own settings hold up {name}", text, at)
    elif pause.cause == "denied" and name.startswith("portal-"):
        text = f"{pause.reason}\nIt gets no more requests until `ari resume {name}`."
        yield Problem("portal-blocked", case, f"{who} has blocked ARI", text, at)
    elif pause.cause == "denied":
        text = f"{pause.reason}\nNo work is lost. Put the credentials right, and start ARI again."
        yield Problem("auth-failed", case, f"{who} refuses ARI's credentials", text, at)
    elif pause.cause == "outage" and at - (health.troubled_since or at) >= OUTAGE_AFTER:
        text = f"Since {_when(health.troubled_since or at)}, {pause.reason}\nARI keeps probing."
        yield Problem("source-down", case, f"{who} seems to be down", text, at)
    elif name == "model" and source.exhausted_at and pause.until == source.budget.window_end:
        text = f"{pause.reason}\nARI tries again each day, or at once after `ari resume model`."
        yield Problem("quota-gone", case, f"{who} has no credit left for ARI", text, at)


def _beyond_the_cap(source: Source, observation: Observation) -> Iterator[Problem]:
    """A cap of 0 is meant to stop the calls. It has patience, since new prices take a moment."""
    name, cap = source.budget.name, source.budget.limits.money
    if cap and source.highest_cost > cap:
        text = (
            "Some work may cost more in one call than all of ARI_MODEL_DAILY_DOLLARS, so it waits, "
            "and so does all that is behind it. `ari doctor` gives the cost. No work is lost."
        )
        case, title = f"cap-{_case_of(source, observation)}", f"ARI's own settings hold up {name}"
        yield Problem("misconfigured", case, title, text, observation.now, STALL_AFTER)


def _quota_gone(source: Source, observation: Observation) -> Iterator[Problem]:
    budget = source.budget
    limit, left = budget.limits.calls or 0, budget.calls_left or 0
    shortfall = limit - budget.spent - left - len(budget.leases)
    refused = source.exhausted_at is not None and budget.spent < limit
    run_dry = left <= budget.reserved(observation.now) and shortfall > limit * TOLERATED_SHORTFALL
    if refused or run_dry:
        text = (
            f"Domain counts the day's quota as spent, but ARI has made {budget.spent:,} of its "
            f"{limit:,} calls. Something else uses the key, or ARI_DOMAIN_DAILY_LIMIT or "
            f"ARI_DOMAIN_RESET is wrong. ARI's window ends at {_when(budget.window_end)}."
        )
        at = source.last_call_at or observation.now
        title = "Domain's quota has gone early"
        yield Problem("quota-gone", _stamp(budget.window_end), title, text, at)


def _ended_badly(run: Run, observation: Observation) -> Problem:
    """It speaks for its repeats too, so it is over only when the last of them has a successor."""
    alike = (r for r in observation.runs if (r.command, r.status) == (run.command, run.status))
    is_over = all(other.replaced_at for other in alike if other is run or other.repeats)
    which = f"Run {run.id}, started at {_when(run.started_at)},"
    kind: Kind = "run-crashed" if run.status == "crashed" else "run-failed"
    if kind == "run-crashed":
        title, patience = f"`ari {run.command}` crashed", CRASH_AFTER
        text = f"{which} vanished without recording its end. Its work goes back to the backlog."
    else:
        title, patience = f"`ari {run.command}` failed", timedelta(0)
        text = f"{which} ended with: {run.reason}"
    return Problem(kind, run.id, title, text, run.started_at, patience, is_over)


def _no_run(source: Source, observation: Observation) -> Iterator[Problem]:
    if observation.last_window_was_idle:
        end = source.budget.window_end - WINDOW
        text = (
            f"Nothing ran in the day that ended at {_when(end)}, so its calls are lost. "
            "Check cron, or that quota is running."
        )
        is_over = bool(source.budget.spent) or observation.is_harvesting
        title = "A day passed with no run"
        yield Problem("no-run", _stamp(end), title, text, end - WINDOW, is_over=is_over)


def _stalled_services(observation: Observation) -> Iterator[Problem]:
    now, running = observation.now, observation.running
    # A monitor on its own, between runs of `ari run`, has no loader to wait for.
    if observation.loader_lag and (observation.others_connected or "loader" in running):
        text = f"The tables are {counted(observation.loader_lag, 'event')} behind, and not moving."
        yield _stall("loader", observation.loaded_seq, "loader has stalled", text, now)
    if observation.export_is_behind and "exporter" in running:
        last = _stamp(observation.export.at if observation.export else observation.log_created_at)
        text = "The directory has changed, and no export has followed. Its log says why."
        yield _stall("exporter", last, "exporter has stalled", text, now)
    if observation.commands_waiting and observation.expects_progress:
        text = f"No service answers: {counted(observation.commands_waiting, 'command')} waiting."
        yield _stall("commands", observation.first_command, "Commands go unanswered", text, now)


def _stalled_budget(source: Source, observation: Observation) -> Iterator[Problem]:
    budget, now = source.budget, observation.now
    # Between runs of `ari run`, work is meant to wait.
    if not observation.expects_progress or not _could_call(source, now):
        return
    offered = now - budget.last_issued_at < STALL_AFTER
    suspects = " or ".join(source.waiting) if offered else "quota"
    text = f"Work is due and the budget {budget.name} can pay, but " + (
        "nobody claims its tokens." if offered else "no token is issued."
    )
    last = _stamp(source.last_call_at or observation.log_created_at)
    yield _stall(budget.name, last, f"{suspects} has stalled", text, now)


def _could_call(source: Source, now: datetime) -> bool:
    budget = source.budget
    left, money = budget.calls_left, budget.limits.money
    spacing = timedelta(seconds=budget.limits.spacing_seconds)
    return (
        bool(source.waiting)
        and budget.health.pause(now) is None
        and (left is None or left > budget.reserved(now))
        and (money is None or budget.money + source.highest_cost <= money)
        and (source.last_call_at is None or source.last_call_at + spacing <= now)
        and not any(lease.claimed and lease.until > now for lease in budget.leases.values())
    )


def _stall(what: str, progress: str | int, title: str, text: str, now: datetime) -> Problem:
    """Any progress makes it another case, which starts the wait again."""
    return Problem("stalled", f"{what}-{progress}", title, text, now, STALL_AFTER)


def _stamp(time: datetime) -> str:
    return f"{time:%Y%m%d-%H%M%S}"


def _when(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"
