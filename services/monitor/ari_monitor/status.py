"""Where things stand, for `ari status`."""

from datetime import datetime

from msgspec import Struct

from ari_common.runtime import command_consumer
from ari_common.runtime.ledger.budget import Budget
from ari_common.runtime.ledger.health import Pause
from ari_common.runtime.service import Context
from ari_monitor.health import Summary, summarise
from ari_monitor.intake import File, read_intake
from ari_monitor.observation import budgets_as_of, is_domain_set_up, observe
from ari_monitor.problems import certain_problems
from ari_monitor.sql import Row, rows
from ari_monitor.totals import totals


class BudgetStatus(Struct):
    limit: int | None
    spent: int
    left: int | None
    reserved: int
    resets_at: datetime
    pause: Pause | None


class Status(Struct):
    """`health` is the dashboard's, but for stalls. It is None for one who may not read the log."""

    health: Summary | None
    domain_set_up: bool
    budgets: dict[str, BudgetStatus]
    work: dict[str, dict[str, int]]
    published: dict[str, int]
    in_tables: dict[str, int]
    permits: int
    suburbs: dict[str, int]
    active_overrides: int
    loader_lag: int | None
    commands_waiting: int | None
    rejected_commands: list[Row]
    quarantined: int
    quarantine: list[Row]
    refused_files: list[File]
    partly_read_files: list[File]
    held_sales: int


async def read_status(context: Context) -> Status:
    now, log, settings = context.clock(), context.log, context.settings
    seen = await observe(context) if log.is_accessible else None
    async with context.database.snapshot() as connection:
        budgets = await budgets_as_of(now, connection, settings)
        counts = (await totals(connection, settings, now)).as_exported(
            seen.export if seen else None
        )
        intake = seen.intake if seen else await read_intake(connection)
        return Status(
            health=summarise(seen, certain_problems(seen), counts) if seen else None,
            domain_set_up=settings.domain_is_set_up or await is_domain_set_up(connection, settings),
            budgets={name: _budget_status(budget, now) for name, budget in budgets.items()},
            work=counts.work,
            published=counts.published,
            in_tables=counts.in_tables,
            permits=counts.permits,
            suburbs={"listed": counts.suburbs_listed, "searched": counts.suburbs_searched},
            active_overrides=counts.active_overrides,
            loader_lag=seen.loader_lag if seen else None,
            commands_waiting=await command_consumer.unanswered(log) if seen else None,
            rejected_commands=await rows(connection, "rejected", now),
            quarantined=counts.quarantined,
            quarantine=await rows(connection, "quarantine"),
            refused_files=intake.refused,
            partly_read_files=intake.partly_read,
            held_sales=intake.held_sales,
        )


def _budget_status(budget: Budget, now: datetime) -> BudgetStatus:
    left = budget.calls_left
    return BudgetStatus(
        limit=budget.limits.calls,
        spent=budget.spent,
        left=left,
        reserved=min(budget.reserved(now), left or 0),
        resets_at=budget.window_end,
        pause=budget.health.pause(now),
    )
