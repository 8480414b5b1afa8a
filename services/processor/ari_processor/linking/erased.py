"""Everyone who has been erased, as the rules see them."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from ari_common.clock import DAWN_OF_TIME
from ari_common.model.entities import Agent
from ari_common.model.ids import record_id
from ari_processor.linking.evidence import Record
from ari_processor.linking.fingerprints import Erasures


class Tombstone(Record, frozen=True, kw_only=True):
    """With no `spared`, as from 0.2.0, it may have spared any earlier record."""

    agency: str | None
    since: int
    at: datetime
    spared: frozenset[str] | None
    suspected: frozenset[str]


class Erased:
    """`cleared` has when an operator said that a record is someone else's."""

    def __init__(self, agents: Sequence[Agent] = (), cleared: Mapping[str, datetime] = {}) -> None:
        self.ids, self.cleared = {agent.id for agent in agents}, cleared
        self.agencies = {agent.last_agency for agent in agents if agent.last_agency}
        # The tombstones of one person's records are alike, so the first speaks for them.
        firsts = [a for a in agents if a.id == min({a.id, *a.erased_with} & self.ids)]
        self.tombstones = {a.id: _tombstone(a) for a in firsts if a.fingerprints or a.suspected}
        self.suspecting: dict[str, list[str]] = {}
        for agent in firsts:
            for id in agent.suspected:
                self.suspecting.setdefault(id, []).append(agent.id)
        self.erasures = Erasures({agent.id: agent.fingerprints for agent in firsts})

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
