"""Turns evidence into judgements. The result depends on the records, and never on their order.

A wrong link puts one person's sales under another's name, so any conflict leaves a pair unsure.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain, combinations, product

from msgspec import Struct

from ari_common.model.clusters import Clusters, Pair, pair_of
from ari_common.model.events.links import Judgement, Relation
from ari_processor.linking.evidence import LARGEST_BLOCK, Evidence, Rules, Strength

CONFLICT = "another record matches too, and cannot be the same as both"

Cluster = tuple[str, ...]


class Earlier(Struct, frozen=True, gc=False):
    """A judgement that stands in the tables."""

    relation: Relation
    seq: int
    is_ordered: bool
    reasons: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()


def judge(rules: Rules, earlier: Mapping[Pair, Earlier]) -> tuple[Clusters, list[Judgement]]:
    """The pages, and the judgements that must change to make them."""
    ordered = {pair: old.relation for pair, old in earlier.items() if old.is_ordered}
    found = {pair: e for pair, e in _evidence(rules, earlier) if pair not in ordered}
    pages = _Pages(rules, ordered)
    for strength in (Strength.STANDING, Strength.STRONG, Strength.WEAK):
        pages.join([pair for pair, e in found.items() if e.strength == strength], strength)
    changes = []
    lapsed = (pair for pair in earlier if pair not in found and pair not in ordered)
    for pair in sorted(chain(found, lapsed)):
        new, old = pages.judgement(pair, found.get(pair)), earlier.get(pair)
        if new != (
            Judgement(*pair, old.relation, old.reasons, old.doubts) if old else Judgement(*pair)
        ):
            changes.append(new)
    return pages.clusters, changes


def _evidence(rules: Rules, earlier: Mapping[Pair, Earlier]) -> Iterator[tuple[Pair, Evidence]]:
    """A later word on a pair replaces an earlier one."""
    records = rules.records
    known: dict[Evidence, Evidence] = {}
    for pair in rules.candidates():
        one, other = (records[id] for id in pair)
        if not (one.is_domain and other.is_domain) and (evidence := rules.compare(*pair)):
            if evidence.strength == Strength.STRONG and not (one.is_current and other.is_current):
                evidence = evidence._replace(strength=Strength.WEAK)
            # There are few distinct ones, and a great many pairs.
            yield pair, known.setdefault(evidence, evidence)
    for pair, old in earlier.items():
        if old.relation == "same" and _stands(rules, pair, old):
            yield pair, Evidence(Strength.STANDING, old.reasons, old.doubts)


def _stands(rules: Rules, pair: Pair, old: Earlier) -> bool:
    """A new phone number does not make a new person, nor a move a new office."""
    if not all(id in rules.records for id in pair):
        return False
    was_edited = any(rules.records[id].last_event > old.seq for id in pair)
    if not (was_edited and rules.would_stand(*pair, old.reasons)):
        return False
    evidence = rules.compare(*pair)
    return evidence is None or evidence.strength == Strength.UNSURE


class _Pages:
    def __init__(self, rules: Rules, ordered: Mapping[Pair, Relation]) -> None:
        self._rules = rules
        self._parted = {pair for pair, relation in ordered.items() if relation == "different"}
        self.clusters = Clusters(pair for pair, relation in ordered.items() if relation == "same")

    def join(self, pairs: list[Pair], strength: Strength) -> None:
        """All the pairs that hang together, or none of them if that would be a contradiction."""
        of = self.clusters.of
        is_barred = self._are_barred if strength == Strength.STANDING else self._conflict
        wanted = Clusters(
            (of(a)[0], of(b)[0]) for a, b in pairs if of(a) != of(b) and not is_barred(of(a), of(b))
        )
        for ids in wanted:
            if len(ids) == 2 or not self._any_two(ids, is_barred):
                self.clusters.join(ids)

    def judgement(self, pair: Pair, evidence: Evidence | None) -> Judgement:
        one, other = map(self.clusters.of, pair)
        if evidence is None or (one != other and self._are_parted(one, other)):
            return Judgement(*pair)
        if one == other and evidence.strength == Strength.UNSURE:
            return Judgement(*pair)
        if one == other:
            return Judgement(*pair, "same", evidence.reasons, evidence.doubts)
        conflict = (CONFLICT,) if evidence.strength != Strength.UNSURE else ()
        return Judgement(*pair, "unsure", evidence.reasons, evidence.doubts + conflict)

    def _any_two(self, ids: Cluster, holds: Callable[[Cluster, Cluster], bool]) -> bool:
        clusters = map(self.clusters.of, ids)
        return len(ids) > LARGEST_BLOCK or any(holds(*two) for two in combinations(clusters, 2))

    def _conflict(self, one: Cluster, other: Cluster) -> bool:
        known = ([id for id in cluster if id in self._rules.records] for cluster in (one, other))
        return self._are_barred(one, other) or any(
            self._rules.are_apart(*pair) for pair in product(*known)
        )

    def _are_barred(self, one: Cluster, other: Cluster) -> bool:
        records = self._rules.records
        return self._are_parted(one, other) or all(
            any(id in records and records[id].is_domain for id in cluster)
            for cluster in (one, other)
        )

    def _are_parted(self, one: Cluster, other: Cluster) -> bool:
        return any(pair_of(*pair) in self._parted for pair in product(one, other))
