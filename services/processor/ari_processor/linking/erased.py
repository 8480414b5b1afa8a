"""Everyone who has been erased, as the rules see them."""

from collections.abc import Container, Mapping, Sequence
from datetime import datetime

from ari_common.clock import DAWN_OF_TIME
from ari_common.model.entities import Agent
from ari_common.model.ids import record_id
from ari_processor.linking.evidence import Record
from ari_processor.linking.fingerprints import Erasures


class Tombstone(Record, frozen=True, kw_only=True):
    """With no `spared`, as from 0.2.0, it may have spared any earlier record."""

    agency: str | None
    at: datetime
    spared: frozenset[str] | None
    suspected: frozenset[str]


class Erased:
    """`cleared` has when an operator said that a record is someone else's.

    The rules have seen everything up to the event `compared`, and have `doubted` some records.
    """

    def __init__(
        self,
        agents: Sequence[Agent] = (),
        cleared: Mapping[str, datetime] = {},
        compared: int = 0,
        doubted: Container[str] = (),
    ) -> None:
        self.ids, self.cleared = {agent.id for agent in agents}, cleared
        self._compared, self._doubted = compared, doubted
        self.agencies = {agent.last_agency for agent in agents if agent.last_agency}
        self.tombstones = {agent.id: _tombstone(agent) for agent in agents}
        self.erasures = Erasures({agent.id: agent.fingerprints for agent in agents})
        self.suspecting = {id: agent.id for agent in agents for id in agent.suspected}

    def clears(self, tombstone: Tombstone, one: Record) -> bool:
        cleared_at = self.cleared.get(one.id)
        return bool(cleared_at and cleared_at > tombstone.at) or one.id in (tombstone.spared or ())

    def may_take(self, tombstone: Tombstone, one: Record, *, by_contact: bool) -> bool:
        """Whether a rule may erase the record, and not merely keep it back.

        What the erasure knew of and left is for the operator. So is what only seems theirs since
        two offices were joined, because that may be undone.
        """
        may_be_spared = tombstone.spared is None and not one.is_retired
        if one.id in tombstone.suspected or (may_be_spared and one.since < tombstone.since):
            return False
        was_compared = 0 < max(one.since, tombstone.since) <= self._compared
        return by_contact or not (was_compared or one.id in self._doubted)

    def id_for(self, id: str) -> str:
        """An erased id takes nothing more, so someone else whose rows give it has the next one."""
        while id in self.ids and (other := successor(id)) in self.cleared:
            id = other
        return id


def successor(id: str) -> str:
    return record_id("", "agent", "after", id)


def _tombstone(agent: Agent) -> Tombstone:
    return Tombstone(
        id=agent.id,
        source="",
        agency=agent.last_agency,
        since=agent.since,
        at=agent.erased_at or DAWN_OF_TIME,
        spared=None if agent.spared is None else frozenset(agent.spared),
        suspected=frozenset(agent.suspected),
    )
