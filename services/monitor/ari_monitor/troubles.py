"""What is wrong, going by one look. Each trouble has an id that is the same for whoever sees it."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from ari_common.directory import calls
from ari_common.ledger.budget import WINDOW
from ari_common.text import counted
from ari_monitor.situation import Run, Situation, Source

Kind = Literal[
    "auth-failed",
    "portal-blocked",
    "quota-gone",
    "source-down",
    "run-crashed",
    "run-failed",
    "no-run",
    "stalled",
]

# A live run has no session for a few seconds after Postgres restarts or the network drops.
CRASH_AFTER = timedelta(seconds=15)
STALL_AFTER = timedelta(minutes=10)
OUTAGE_AFTER = timedelta(hours=1)
# Our count and Domain's differ a little in ordinary use.
TOLERATED_SHORTFALL = 0.05


class Trouble(Struct, frozen=True):
    """It counts once it has been seen for `patience`, with the same `case` all that time.

    `at` is when it happened. One that `is_over` needs a look, but holds nothing up now.
    """

    kind: Kind
    case: str
    title: str
    text: str
    at: datetime
    patience: timedelta = timedelta(0)
    is_over: bool = False

    @property
    def id(self) -> str:
        return f"{self.kind}-{self.case}"


def troubles_in(situation: Situation) -> list[Trouble]:
    found = [*_quota_gone(situation), *_no_run(situation), *_stalled_services(situation)]
    for source in situation.sources.values():
        found += [*_refusals(source, situation), *_stalled_budget(source, situation)]
    for run in situation.runs:
        if run.status != "running" and not run.repeats:
            found.append(_ended_badly(run, situation))
    return found


def unreadable_tables(now: datetime) -> Trouble:
    text = "Until it can, it sees no other trouble. Run `ari doctor`."
    return _stall("postgres", f"{now:%Y%m%d}", "monitor cannot read Postgres", text, now)


def source_name(budget: str) -> str:
    known = {calls.BUDGET: "Domain", "model": "The model's provider"}
    return known.get(budget) or f"The portal {budget.removeprefix('portal-')}"


def _refusals(source: Source, situation: Situation) -> Iterator[Trouble]:
    name, health = source.budget.name, source.budget.health
    who, pause = source_name(name), health.pause(situation.now)
    # Every start tries again. It is the same case until a call has worked.
    case = f"{name}-{_stamp(max(source.last_success_at or situation.born, situation.born))}"
    at = source.last_call_at or situation.now
    if pause is None:
        return
    if pause.cause == "denied" and name.startswith("portal-"):
        text = f"{pause.reason}\nIt gets no more requests until `ari resume {name}`."
        yield Trouble("portal-blocked", case, f"{who} has blocked ARI", text, at)
    elif pause.cause == "denied":
        text = f"{pause.reason}\nNo work is lost. Put the credentials right, and start ARI again."
        yield Trouble("auth-failed", case, f"{who} refuses ARI's credentials", text, at)
    elif pause.cause == "outage" and at - (health.troubled_since or at) >= OUTAGE_AFTER:
        text = f"Since {_when(health.troubled_since or at)}, {pause.reason}\nARI keeps probing."
        yield Trouble("source-down", case, f"{who} seems to be down", text, at)
    elif name == "model" and source.exhausted_at and pause.until == source.budget.window_end:
        text = f"{pause.reason}\nARI tries again each day, or at once after `ari resume model`."
        yield Trouble("quota-gone", case, f"{who} has no credit left for ARI", text, at)


def _quota_gone(situation: Situation) -> Iterator[Trouble]:
    source, budget = situation.sources[calls.BUDGET], situation.domain
    limit, left = budget.limits.calls or 0, budget.calls_left or 0
    shortfall = limit - budget.spent - left - len(budget.leases)
    refused = source.exhausted_at is not None and budget.spent < limit
    run_dry = left <= budget.reserved(situation.now) and shortfall > limit * TOLERATED_SHORTFALL
    if refused or run_dry:
        text = (
            f"Domain counts the day's quota as spent, but ARI has made {budget.spent:,} of its "
            f"{limit:,} calls. Something else uses the key, or ARI_DOMAIN_DAILY_LIMIT or "
            f"ARI_DOMAIN_RESET is wrong. ARI's window ends at {_when(budget.window_end)}."
        )
        at = source.last_call_at or situation.now
        title = "Domain's quota has gone early"
        yield Trouble("quota-gone", _stamp(budget.window_end), title, text, at)


def _ended_badly(run: Run, situation: Situation) -> Trouble:
    """It speaks for its repeats too, so it is over only when the last of them has a successor."""
    alike = (r for r in situation.runs if (r.command, r.status) == (run.command, run.status))
    is_over = all(other.replaced_at for other in alike if other is run or other.repeats)
    which = f"Run {run.id}, started at {_when(run.started_at)},"
    kind: Kind = "run-crashed" if run.status == "crashed" else "run-failed"
    if kind == "run-crashed":
        title, patience = f"`ari {run.command}` crashed", CRASH_AFTER
        text = f"{which} vanished without recording its end. Its work goes back to the backlog."
    else:
        title, patience = f"`ari {run.command}` failed", timedelta(0)
        text = f"{which} ended with: {run.reason}"
    return Trouble(kind, run.id, title, text, run.started_at, patience, is_over)


def _no_run(situation: Situation) -> Iterator[Trouble]:
    if situation.last_window_was_idle:
        end = situation.domain.window_end - WINDOW
        text = (
            f"Nothing ran in the day that ended at {_when(end)}, so its calls are lost. "
            "Check cron, or that quota is running."
        )
        is_over = bool(situation.domain.spent) or situation.is_harvesting
        title = "A day passed with no run"
        yield Trouble("no-run", _stamp(end), title, text, end - WINDOW, is_over=is_over)


def _stalled_services(situation: Situation) -> Iterator[Trouble]:
    now, running = situation.now, situation.running
    # A monitor on its own, between runs of `ari run`, has no loader to wait for.
    if situation.loader_lag and (situation.has_company or "loader" in running):
        text = f"The tables are {counted(situation.loader_lag, 'event')} behind, and not moving."
        yield _stall("loader", situation.loaded_seq, "loader has stalled", text, now)
    if situation.export_is_behind and "exporter" in running:
        last = _stamp(situation.export.at if situation.export else situation.born)
        text = "The directory has changed, and no export has followed. Check the disk and its log."
        yield _stall("exporter", last, "exporter has stalled", text, now)
    if situation.commands_waiting and situation.is_meant_to_work:
        text = f"No service answers: {counted(situation.commands_waiting, 'command')} waiting."
        yield _stall("commands", situation.first_command, "Commands go unanswered", text, now)


def _stalled_budget(source: Source, situation: Situation) -> Iterator[Trouble]:
    budget, now = source.budget, situation.now
    # Between runs of `ari run`, work is meant to wait.
    if not situation.is_meant_to_work or not _could_call(source, now):
        return
    offered = now - budget.last_issued_at < STALL_AFTER
    suspects = " or ".join(source.waiting) if offered else "quota"
    text = f"Work is due and the budget {budget.name} can pay, but " + (
        "nobody claims its tokens." if offered else "no token is issued."
    )
    last = _stamp(source.last_call_at or situation.born)
    yield _stall(budget.name, last, f"{suspects} has stalled", text, now)


def _could_call(source: Source, now: datetime) -> bool:
    budget = source.budget
    left, money = budget.calls_left, budget.limits.money
    spacing = timedelta(seconds=budget.limits.spacing_seconds)
    return (
        bool(source.waiting)
        and budget.health.pause(now) is None
        and (left is None or left > budget.reserved(now))
        and (money is None or budget.money + source.dearest_call <= money)
        and (source.last_call_at is None or source.last_call_at + spacing <= now)
        and not any(lease.claimed and lease.until > now for lease in budget.leases.values())
    )


def _stall(what: str, progress: str | int, title: str, text: str, now: datetime) -> Trouble:
    """Any progress makes it another case, which starts the wait again."""
    return Trouble("stalled", f"{what}-{progress}", title, text, now, STALL_AFTER)


def _stamp(time: datetime) -> str:
    return f"{time:%Y%m%d-%H%M%S}"


def _when(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"
