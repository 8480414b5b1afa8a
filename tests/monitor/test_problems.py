"""Which observations are problems, and when a delivery is due."""

from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from ari_common.model.events.alerts import AlertRaised, DeliveryFailed
from ari_common.model.events.work import Limits
from ari_common.runtime.ledger.budget import Budget
from ari_common.runtime.ledger.health import Health, Pause
from ari_common.runtime.receipts import BackupReceipt, Receipt
from ari_monitor.observation import Observation, Parked, Run, Source
from ari_monitor.outbox import is_due, retry_wait
from ari_monitor.problems import problems_in

NOW = datetime(2030, 1, 10, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)
UP = Run(id="r", command="up", services=["quota", "exporter"], status="running", started_at=NOW)
UNTIL_THE_RESET = Pause("waiting", "HTTP 402", NOW + 12 * HOUR)
DOWN = Pause("outage", "HTTP 503", NOW + HOUR)


def source(name="domain", waiting=(), exhausted_at=None, **budget):
    budget.setdefault("limits", Limits(calls=500, reserve=10))
    return Source(
        budget=Budget(name=name, window_end=NOW + 12 * HOUR, **budget),
        last_call_at=NOW,
        exhausted_at=exhausted_at,
        waiting=[*waiting],
        highest_cost=30,
    )


def titles(*sources, **facts):
    named = {each.budget.name: each for each in (source(), *sources)}
    observation = Observation(now=NOW, log_created_at=NOW - 99 * HOUR, sources=named, **facts)
    return [problem.title for problem in problems_in(observation)]


@pytest.mark.parametrize(
    ("state", "title"),
    [
        (source("portal-x", health=Health(denial="403")), "The portal x has blocked ARI"),
        (
            source("model", health=Health(denial="401")),
            "The model's provider refuses ARI's credentials",
        ),
        (
            source("model", exhausted_at=NOW, health=Health(wait=UNTIL_THE_RESET)),
            "The model's provider has no credit left for ARI",
        ),
        (
            source("model", waiting=["enricher"], limits=Limits(money=29)),
            "ARI's own settings hold up model",
        ),
        (source(spent=290, reported=10), "Domain's quota has gone early"),
        (source(spent=499, exhausted_at=NOW), "Domain's quota has gone early"),
        (source(health=Health(outage=DOWN, troubled_since=NOW - HOUR)), "Domain seems to be down"),
        (source(waiting=["processor"], last_issued_at=NOW), "processor has stalled"),
        (source(waiting=["processor"], last_issued_at=NOW - HOUR), "quota has stalled"),
    ],
)
def test_a_source_with_a_problem(state, title):
    assert titles(state, runs=[UP]) == [title]


@pytest.mark.parametrize(
    "state",
    [
        source(),
        source(spent=488, reported=10),
        source(spent=500, exhausted_at=NOW),
        source(spent=100, reported=200),
        source(health=Health(outage=DOWN, troubled_since=NOW - HOUR / 2)),
        source(waiting=["processor"], spent=490),
        source(waiting=["processor"], health=Health(paused_by_operator=True)),
        source("model", waiting=["enricher"], limits=Limits(money=100), money=80),
        source("model", waiting=["enricher"], limits=Limits(money=0)),
        source("portal-x", waiting=["permits"], limits=Limits(spacing_seconds=600)),
    ],
)
def test_waiting_for_a_good_reason_is_no_problem(state):
    assert titles(state, runs=[UP]) == []


@pytest.mark.parametrize(
    ("facts", "title"),
    [
        ({"directory_seq": 9, "export": Receipt(NOW, 8, {})}, "exporter has stalled"),
        ({"commands_waiting": 1}, "Commands go unanswered"),
        ({"last_seq": 9, "loaded_seq": 8}, "loader has stalled"),
    ],
)
def test_what_stands_still_is_a_stall_only_while_ari_is_up(facts, title):
    assert titles(runs=[UP], others_connected=True, **facts) == [title]
    assert titles(source(waiting=["processor"]), **facts) == []


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({}, []),
        ({"backup_days": 4}, ["No backup for over 4 days"]),
        ({"backup": BackupReceipt(NOW, NOW - 47 * HOUR)}, []),
        ({"backup": BackupReceipt(NOW, NOW - 49 * HOUR)}, ["No backup for over 2 days"]),
        ({"backup": BackupReceipt(NOW, NOW - 49 * HOUR), "backup_days": 0}, []),
        ({"backup": BackupReceipt(NOW, NOW, "No space left")}, ["The backup failed"]),
        ({"parked": [Parked("agency", 2, 2, NOW), Parked("agent", 4, 9, NOW)]}, []),
        (
            {"parked": [Parked("agency", 5, 900, NOW), Parked("agency", 5, 10, NOW)]},
            ["5 of 10 agency items failed"],
        ),
    ],
)
def test_backups_and_parked_work(facts, expected):
    assert titles(**facts) == expected


def test_a_deployment_that_lacks_quota_has_stalled_but_a_lone_monitor_has_not():
    work = source(waiting=["processor"])

    assert titles(work, runs=[replace(UP, command="serve processor")]) == ["quota has stalled"]
    assert titles(work, runs=[replace(UP, command="serve monitor")]) == []


@pytest.mark.parametrize(("replaced_at", "is_over"), [(None, False), (NOW, True)])
def test_a_command_that_keeps_failing_is_one_problem_which_lasts(replaced_at, is_over):
    first = replace(UP, command="run", status="error", replaced_at=NOW - HOUR)
    again = replace(first, id="again", repeats=True, replaced_at=replaced_at)
    observation = Observation(
        now=NOW, log_created_at=NOW, sources={"domain": source()}, runs=[first, again]
    )

    assert [(p.case, p.is_over) for p in problems_in(observation)] == [(first.id, is_over)]


def test_a_failed_delivery_backs_off_and_is_given_up_after_a_week():
    alert = AlertRaised(at=NOW, id="a", kind="stalled", title="", text="")
    failed = DeliveryFailed(
        at=NOW, alert="a", channel="mail", attempt=1, reason="", retry_at=NOW + HOUR
    )

    due = [is_due(alert, failed, NOW + hours * HOUR, eager=False) for hours in (0, 1, 167, 168)]

    assert due == [False, True, True, False]
    assert [retry_wait(n).total_seconds() for n in (1, 2, 3, 500)] == [30, 60, 120, 3600]
