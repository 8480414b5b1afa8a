"""Applies the rules to what has changed: agencies first, since people and sales depend on them."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec

from ari_common.model.clusters import Clusters, Pair, pair_of
from ari_common.model.entities import Agent
from ari_common.model.events.links import SET_ASIDE, Judgement
from ari_common.runtime.database import Connection
from ari_processor.linking.agencies import AgencyRules
from ari_processor.linking.agents import AgentRules
from ari_processor.linking.erased import Erased, Recognised
from ari_processor.linking.evidence import REPLACED, Rules
from ari_processor.linking.judging import Earlier, Verdict, changes, judge
from ari_processor.linking.listings import ListingRules, listing
from ari_processor.linking.neighbourhoods import (
    SQL,
    Neighbourhood,
    judgements,
    neighbourhoods,
    records,
)
from ari_processor.linking.offices import read_office
from ari_processor.linking.people import Person, read_person
from ari_processor.linking.setting_aside import (
    offices_set_aside,
    people_set_aside,
    prices_set_aside,
)
from ari_processor.linking.ties import SHARED
from ari_processor.linking.workplaces import Workplaces

# Judgements by their kind of record and the sources of those records.
Changes = dict[tuple[str, tuple[str, ...]], list[Judgement]]


@dataclass
class Comparison:
    connection: Connection
    changes: Changes = field(default_factory=lambda: defaultdict(list))
    recognised: list[Recognised] = field(default_factory=list)

    async def of_all_since(self, since: int) -> None:
        await self.connection.execute(SQL["plan_each_time"])
        workplaces, relinked = await self._of_agencies(since)
        await self._of_agents(since, workplaces, relinked)
        await self._of_listings(since, workplaces, relinked)

    async def _of_agencies(self, since: int) -> tuple[Workplaces, set[str]]:
        """Also gives the records whose pages have changed."""
        before = await stored_workplaces(self.connection)
        near = Neighbourhood(self.connection, "agency", rules := before.rules)
        # The name or phone that an office has given up is not kept, and bore on any others with it.
        if any(office.since <= since < office.last_edit for office in rules.records.values()):
            changed = set(rules.records)
        else:
            changed = set(await self.connection.fetchval(SQL["changed_agencies"], since))
        await near.grow_from(changed)
        verdict = await asyncio.to_thread(judge, rules, near.found, near.earlier)
        news = self._note("agency", rules, verdict.judgements, near.earlier)
        await self._set_aside(rules, near.ids, offices_set_aside(rules, verdict))
        now = Workplaces(
            rules, {**before.relations, **{(j.first, j.second): j.relation for j in news}}
        )
        ordered = (pair for pair, old in near.earlier.items() if old.is_ordered and old.seq > since)
        return now, _relinked(before, now, since).union(
            *(now.near(id) for pair in ordered for id in pair)
        )

    async def _of_agents(self, since: int, workplaces: Workplaces, relinked: set[str]) -> None:
        erased = await everyone_erased(self.connection)
        bereft = (t.agency for t in erased.tombstones.values() if t.agency and t.since > since)
        offices = relinked.union(*map(workplaces.near, bereft))
        seeds = await self.connection.fetchval(
            SQL["changed_agents"], since, offices, [SHARED, REPLACED]
        )
        rules = partial(AgentRules, workplaces, erased)
        async for near in neighbourhoods(self.connection, "agent", seeds, rules, read_person):
            alike = _colleagues_in(near)
            ids, agencies = {one.id for one in alike}, {one.agency for one in alike}
            rows = await self.connection.fetch(SQL["named_together"], ids, agencies)
            near.rules.named_together = {pair_of(*row) for row in rows}
            verdict = await asyncio.to_thread(judge, near.rules, near.found, near.earlier)
            self.recognised += (recognised := list(near.rules.recognised(verdict.pages)))
            gone = {id for each in recognised for id in each.ids}
            standing = [j for j in verdict.judgements if gone.isdisjoint((j.first, j.second))]
            self._note("agent", near.rules, standing, near.earlier)
            aside = people_set_aside(near.rules, Verdict(verdict.pages, standing))
            await self._set_aside(near.rules, near.ids, aside)

    async def _of_listings(self, since: int, workplaces: Workplaces, relinked: set[str]) -> None:
        if not (relinked or await self.connection.fetchval(SQL["listings_have_changed"], since)):
            return
        # Where one origin gives every sale and every address, a shared address finds each repeat.
        origins = {id: rest for id, *rest in await self.connection.fetch(SQL["origins"])}
        mixed = {
            id
            for id, (kinds, withholds, is_vague) in origins.items()
            if withholds
            and (is_vague or kinds > 1 or len(origins.keys() & workplaces.near(id)) > 1)
        }
        mixed = set().union(*map(workplaces.near, mixed))
        seeds = await self.connection.fetchval(SQL["changed_listings"], since, mixed, relinked)
        rules = partial(ListingRules, workplaces)
        async for near in neighbourhoods(self.connection, "listing", seeds, rules, listing):
            verdict = await asyncio.to_thread(judge, near.rules, near.found, near.earlier)
            self._note("listing", near.rules, verdict.judgements, near.earlier)
            await self._set_aside(near.rules, near.ids, prices_set_aside(near.rules, verdict))

    async def _set_aside(
        self, rules: Rules[Any], ids: Iterable[str], aside: Iterable[Judgement]
    ) -> None:
        ids = set(ids)
        earlier = await judgements(self.connection, SET_ASIDE, ids)
        self._note(SET_ASIDE, rules, aside, {p: old for p, old in earlier.items() if p[0] in ids})

    def _note(
        self,
        kind: str,
        rules: Rules[Any],
        standing: Iterable[Judgement],
        earlier: Mapping[Pair, Earlier],
    ) -> list[Judgement]:
        for judgement in (news := changes(standing, earlier)):
            pair = judgement.first, judgement.second
            if old := earlier.get(pair):
                sources = old.sources
            else:
                sources = tuple(sorted({rules.records[id].source for id in pair} - {""}))
            self.changes[kind, sources].append(judgement)
        return news


async def stored_workplaces(connection: Connection) -> Workplaces:
    offices = await records(connection, "agency", read_office)
    sales = {(a, b): n for a, b, n in await connection.fetch(SQL["shared_sales"])}
    relations = {(a, b): how for a, b, how in await connection.fetch(SQL["agency_relations"])}
    return Workplaces(await asyncio.to_thread(AgencyRules, offices, sales), relations)


async def everyone_erased(connection: Connection) -> Erased:
    agents = msgspec.convert(await connection.fetchval(SQL["erased"]), list[Agent])
    cleared = [(id, erased) for id, erased in await connection.fetch(SQL["cleared"])]
    [(compared, doubted)] = await connection.fetch(SQL["already_compared"])
    return Erased(agents, cleared, compared, set(doubted))


def _colleagues_in(near: Neighbourhood[AgentRules]) -> list[Person]:
    """Those who might come to share a page with another record of their very agency."""
    reach = Clusters(near.found).of
    ids = {id for pair, evidence in near.found.items() if evidence.is_same for id in pair}
    people = near.rules.people(ids)
    teams = Counter((reach(one.id)[0], one.agency) for one in people)
    return [one for one in people if teams[reach(one.id)[0], one.agency] > 1]


def _relinked(before: Workplaces, now: Workplaces, since: int) -> set[str]:
    """A new record of an office changes nothing between the people of its other records."""
    known = {id for id, office in now.rules.records.items() if office.since <= since}
    ends = {end for pair, _ in now.relations.items() - before.relations.items() for end in pair}
    touched = {id for end in ends for id in (*now.near(end), *before.near(end))}
    return {
        id
        for id in known & touched
        if any(other in known for other, _ in now.near(id).items() ^ before.near(id).items())
    }
