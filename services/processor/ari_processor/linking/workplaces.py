"""What the judging of agencies tells the rules for people and sales."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache

from ari_common.model.clusters import Clusters, Pair
from ari_common.model.events.links import Relation
from ari_processor.linking.agencies import AgencyRules
from ari_processor.linking.evidence import LARGEST_BLOCK
from ari_processor.linking.fingerprints import Whereabouts, whereabouts
from ari_processor.linking.offices import Office
from ari_processor.linking.ties import Nearness

_NEARNESS = {"unsure": Nearness.AKIN, "related": Nearness.BRAND}

Relations = Mapping[Pair, Relation | None]


class Workplaces:
    """Each method takes the id of any record of an agency. `contacts` are the agencies' own."""

    def __init__(self, rules: AgencyRules, relations: Relations) -> None:
        self.rules, self.relations, self._offices = rules, relations, rules.records
        self._pages = Clusters(pair for pair, relation in relations.items() if relation == "same")
        self.contacts = {
            contact for office in self._offices.values() for contact in office.contacts
        }
        self._akin: dict[str, dict[str, Nearness]] = defaultdict(dict)
        for pair, relation in relations.items():
            if nearness := _NEARNESS.get(relation or ""):
                one, other = map(self.page, pair)
                nearness = max(nearness, self._akin[one].get(other, nearness))
                self._akin[one][other] = self._akin[other][one] = nearness
        self.near, self.states = cache(self._near), cache(self._states)
        self.searched = cache(self._searched)

    def page(self, agency: str) -> str:
        return self._pages.of(agency)[0]

    def nearness(self, one: str, other: str) -> Nearness:
        """An office whose state is not known may be in any."""
        if found := self.near(one).get(other):
            return found
        ours, theirs = self.states(one), self.states(other)
        return Nearness.STATE if ours & theirs or not (ours and theirs) else Nearness.NONE

    def are_local(self, one: str, other: str) -> bool:
        """Whether each works in the other's own suburb."""
        ours, theirs = self._records(one), self._records(other)
        return all(
            any(office.place in each.places for office in some for each in others)
            for some, others in ((ours, theirs), (theirs, ours))
        )

    def whereabouts(self, agency: str, of_erased: Collection[str]) -> Whereabouts:
        """A brand has too many offices to try each, so only those where someone was erased."""
        offices = self._records(agency)
        suburbs = {suburb for office in offices for suburb in office.suburb_ids}
        names = (office.name for office in offices)
        own = whereabouts(self._pages.of(agency), names, suburbs, self.states(agency))
        akin = {id: nearness for id, nearness in self.near(agency).items() if id in of_erased}
        is_only_a_name = bool(offices) and all(
            not (office.is_located or self.rules.franchises.is_bare(office)) for office in offices
        )
        return Whereabouts({**akin, **own.agencies}, own.places, is_only_a_name)

    def _near(self, agency: str) -> dict[str, Nearness]:
        """The records of its page, and of those that may be it."""
        pages = self._akin.get(self.page(agency), {}) | {agency: Nearness.OFFICE}
        return {id: nearness for page, nearness in pages.items() for id in self._pages.of(page)}

    def _searched(self, agency: str) -> tuple[str, ...]:
        """Those near it, but a brand and its offices do not search each other if they are many."""

        def is_small(id: str) -> bool:
            return len(self._akin.get(self.page(id), ())) <= LARGEST_BLOCK

        return tuple(
            id
            for id, nearness in self.near(agency).items()
            if nearness == Nearness.OFFICE or (is_small(id) and is_small(agency))
        )

    def _states(self, agency: str) -> frozenset[str]:
        return frozenset().union(*(office.states for office in self._records(agency)))

    def _records(self, agency: str) -> list[Office]:
        return [self._offices[id] for id in self._pages.of(agency) if id in self._offices]
