"""Turns an operator's "do this next" into work, with an estimate."""

from dataclasses import dataclass
from datetime import datetime
from math import ceil

from msgspec import Struct

from ari_common.model.commands import Command, Rejected
from ari_common.model.commands.core import URGENT, Override, Probe
from ari_common.model.events import Event
from ari_common.model.events.answers import OverrideAccepted
from ari_common.model.events.work import Request
from ari_common.model.ids import domain_number
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.service import Context
from ari_common.text import counted, one_line
from ari_discovery import probe
from ari_discovery.planner import SQL, DiscoveryState
from ari_discovery.suburb_list import ensure_suburbs, find_suburb
from ari_sources.domain import calls, forecast
from ari_sources.domain.forecast import Averages


class Target(Struct, frozen=True):
    name: str
    request: Request
    calls: float


@dataclass(frozen=True)
class Overrides:
    context: Context

    async def override(self, order: Order[Override]) -> list[Event]:
        command = order.command
        if command.expires_at and command.expires_at <= order.now:
            raise Rejected("Its expiry has already passed.")
        if command.suburb is not None:
            await ensure_suburbs(self.context, order.now)
        async with self.context.current_tables() as connection:
            averages = await forecast.observed_averages(connection)
            if command.suburb is not None:
                target = await self._suburb(connection, order, averages)
            elif command.agent is not None:
                target = await self._agent(connection, command.agent)
            else:
                target = await self._agency(connection, command.agency or "", averages)
            return await self._accept(
                connection, order, target, command.priority, command.expires_at
            )

    async def probe(self, order: Order[Probe]) -> list[Event]:
        target = Target("the key", probe.REQUEST, len(probe.Step))
        async with self.context.current_tables() as connection:
            return await self._accept(connection, order, target)

    async def _accept(
        self,
        connection: Connection,
        order: Order[Command],
        target: Target,
        priority: int = URGENT,
        expires_at: datetime | None = None,
    ) -> list[Event]:
        budget = await forecast.domain_budget(connection, self.context.settings, order.now)
        ahead = await connection.fetchval(SQL["overridden_calls_ahead"], priority)
        finish = forecast.finish_time(
            ceil(target.calls) + ahead,
            left_today=budget.calls_left or 0,
            per_day=budget.limits.calls or 0,
            budget=budget,
            now=order.now,
        )
        message = f"Next up: {target.name}. About {counted(ceil(target.calls), 'call')}"
        message += (
            f", done by {finish:%Y-%m-%d}." if finish else ", which the budget cannot pay for."
        )
        if pause := budget.health.pause(order.now):
            message += f" But the budget is paused: {pause.reason}"
        accepted = order.answer(
            OverrideAccepted,
            message,
            target=target.name,
            requests=[target.request],
            priority=priority,
            estimated_calls=ceil(target.calls),
            estimated_finish=finish,
            expires_at=expires_at,
        )
        return [accepted]

    async def _suburb(
        self, connection: Connection, order: Order[Override], averages: Averages
    ) -> Target:
        settings, command = self.context.settings, order.command
        suburb = await find_suburb(
            connection, command.suburb or "", command.state, command.postcode
        )
        [discovery_state] = await fetch(connection, DiscoveryState, SQL["discovery_state"])
        value = suburb.value or calls.VALUE_OF_NO_PLACE
        args = calls.SuburbArgs(suburb.name, suburb.state, value, suburb.postcode, suburb.domain_id)
        use_locator = discovery_state.uses_locator(settings, order.now)
        request = calls.discover(args, settings.weights, use_locator=use_locator)
        agencies = suburb.agencies or averages.agencies_per_suburb
        discovery = (request.kind == "locate") + averages.searches_per_suburb
        cost = discovery + agencies * averages.calls_per_agency(settings.depth)
        return Target(str(suburb), request, cost)

    async def _agency(self, connection: Connection, named: int | str, averages: Averages) -> Target:
        settings = self.context.settings
        id = await _find_agency(connection, named)
        value = await connection.fetchval(SQL["agency_value"], str(id)) or calls.VALUE_OF_NO_PLACE
        request = calls.roster(id, value, settings.weights)
        return Target(f"agency {id}", request, averages.calls_per_agency(settings.depth))

    async def _agent(self, connection: Connection, named: int | str) -> Target:
        if (id := domain_number(named)) is None:
            raise Rejected(f"Agent {named} is not from Domain, so there is nothing to fetch.")
        known = await connection.fetchrow(SQL["agent"], str(id))
        if known and known["status"] == "erased":
            raise Rejected(f"Agent {id} has been erased.")
        args = calls.AgentArgs(id, known["agency_id"] if known else None, ordered=True)
        request = calls.agent(args, calls.VALUE_OF_NO_PLACE, self.context.settings.weights)
        return Target(f"agent {id}", request, 1 if args.agency else 2)


async def _find_agency(connection: Connection, named: int | str) -> int:
    """An id need not be known: it is how to add an agency that no search has found."""
    if number := domain_number(named):
        return number
    matches = await connection.fetch(SQL["agencies_named"], one_line(str(named)))
    if len(matches) == 1:
        return int(matches[0]["id"])
    candidates = [f"{row['id']} ({row['office_suburb_id']})" for row in matches[:50]]
    problem = "Several agencies have" if matches else "No agency from Domain has"
    raise Rejected(f"{problem} that name. Give its id; `ari find` shows it.", candidates)
