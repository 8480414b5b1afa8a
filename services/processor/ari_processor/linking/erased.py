"""Everyone who has been erased, as the rules see them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from ari_common.model.clusters import Pair
from ari_common.model.entities import Agent
from ari_common.model.ids import record_id
from ari_processor.linking.evidence import Record
from ari_processor.linking.fingerprints import Erasures


class Tombstone(Record, frozen=True, kw_only=True):
    """`person` is the first id that an operator erased, of which `spared` and `suspected` speak.

    With no `spared`, as from 0.2.0, it may have spared any earlier record.
    """

    person: str
    agency: str | None
    spared: frozenset[str] | None
    suspected: frozenset[str]


class Recognised(NamedTuple):
    """The records `ids` are the erased `person`'s. A contact `is_telling` of where they work."""

    ids: list[str]
    person: str | None
    is_telling: bool


class Erased:
    """An operator has said that each of `parted` is a record, and an erased one that it is not.

    The rules have seen everything up to the event `compared`, and have `doubted` some records.
    """

    def __init__(
        self,
        agents: Sequence[Agent] = (),
        parted: Iterable[Pair] = (),
        compared: int = 0,
        doubted: Container[str] = (),
    ) -> None:
        by_id = {agent.id: agent for agent in agents}
        self.tombstones = {id: _tombstone(agent, by_id) for id, agent in by_id.items()}
        self.agencies = {agent.last_agency for agent in agents if agent.last_agency}
        self.agencies_of: dict[str, set[str]] = defaultdict(set)
        for tombstone in self.tombstones.values():
            self.agencies_of[tombstone.person].update(filter(None, [tombstone.agency]))
        self.erasures = Erasures({agent.id: agent.fingerprints for agent in agents})
        self.suspecting = {id: agent.id for agent in agents for id in agent.suspected}
        self._cleared = {(id, self.tombstones[erased].person) for id, erased in parted}
        self._compared, self._doubted = compared, doubted

    def clears(self, tombstone: Tombstone, id: str) -> bool:
        return (id, tombstone.person) in self._cleared or id in (tombstone.spared or ())

    def may_take(self, tombstone: Tombstone, one: Record, *, is_plain: bool) -> bool:
        """Whether a rule may erase the record, and not merely keep it back.

        What the erasure knew of and left is for the operator. So is what only seems theirs since
        two offices were joined, because that may be undone, unless it `is_plain`.
        """
        may_be_spared = tombstone.spared is None and not one.is_retired
        if one.id in tombstone.suspected or (may_be_spared and one.since < tombstone.since):
            return False
        was_compared = 0 < max(one.since, tombstone.since) <= self._compared
        return is_plain or not (was_compared or one.id in self._doubted)

    def id_for(self, id: str) -> str:
        """An erased id takes nothing more, so someone else whose rows give it has the next one."""
        while (tombstone := self.tombstones.get(id)) and self.clears(tombstone, successor(id)):
            id = successor(id)
        return id


def successor(id: str) -> str:
    return record_id("", "agent", "after", id)


def _tombstone(agent: Agent, erased: Mapping[str, Agent]) -> Tombstone:
    first = erased.get(agent.follows or "", agent)
    return Tombstone(
        id=agent.id,
        source="",
        since=agent.since,
        person=min([first.id, *first.erased_with]),
        agency=agent.last_agency,
        spared=None if first.spared is None else frozenset(first.spared),
        suspected=frozenset(first.suspected),
    )
