"""Where things stand, for `ari status`."""

from datetime import datetime

from msgspec import Struct

from ari_common.runtime import command_consumer
from ari_common.runtime.ledger.budget import Budget
from ari_common.runtime.ledger.health import Pause
from ari_common.runtime.service import Context
from ari_monitor.observation import budgets_as_of, is_domain_set_up
from ari_monitor.sql import SQL, Row, rows


class BudgetStatus(Struct):
    limit: int | None
    spent: int
    left: int | None
    reserved: int
    resets_at: datetime
    pause: Pause | None


class Status(Struct):
    domain_set_up: bool
    budgets: dict[str, BudgetStatus]
    work: dict[str, dict[str, int]]
    published: dict[str, int]
    suburbs: dict[str, int]
    active_overrides: int
    loader_lag: int | None
    commands_waiting: int | None
    rejected_commands: list[Row]
    quarantined: int
    quarantine: list[Row]


async def read_status(context: Context) -> Status:
    now, log, settings = context.clock(), context.log, context.settings
    async with context.database.snapshot() as connection:
        budgets = await budgets_as_of(now, connection, settings)
        work: dict[str, dict[str, int]] = {}
        for kind, state, count in await connection.fetch(SQL["work_counts"]):
            work.setdefault(kind, {})[state] = count
        quarantine = await rows(connection, "quarantine")
        loaded = await connection.fetchval(SQL["checkpoint"])
        return Status(
            domain_set_up=settings.domain_is_set_up or await is_domain_set_up(connection, settings),
            budgets={name: _budget_status(budget, now) for name, budget in budgets.items()},
            work=work,
            published=(await rows(connection, "published"))[0],
            suburbs=(await rows(connection, "suburb_counts"))[0],
            active_overrides=await connection.fetchval(SQL["active_overrides"]),
            loader_lag=await log.last_seq() - loaded if log.is_accessible else None,
            commands_waiting=await command_consumer.unanswered(log) if log.is_accessible else None,
            rejected_commands=await rows(connection, "rejected", now),
            quarantined=max((row.pop("total") for row in quarantine), default=0),
            quarantine=quarantine,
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
