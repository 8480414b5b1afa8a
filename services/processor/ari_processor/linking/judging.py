"""Turns evidence into judgements. The result depends on the records, and never on their order.

The firmest records are joined first, and each vaguer one then joins the one page that it fits. A
wrong link puts one person's sales under another's name, so a record that fits two joins neither.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

from msgspec import Struct

from ari_common.model.clusters import Clusters, Pair, pair_of
from ari_common.model.events.links import Judgement, Relation
from ari_processor.linking.evidence import LARGEST_BLOCK, Evidence, Rank, Rules, Strength

CONFLICT = "another record matches too, and cannot be the same as both"

_STANDING = {"same": Strength.STANDING, "unsure": Strength.UNSURE}

Cluster = tuple[str, ...]
Found = dict[Pair, Evidence]
Conflict = Callable[[Cluster, Cluster], bool]


class Earlier(Struct, frozen=True, gc=False):
    """A judgement that stands in the tables."""

    relation: Relation
    seq: int
    is_ordered: bool
    reasons: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()


class Verdict(NamedTuple):
    """`judgements` are all that the rules make."""

    pages: Clusters
    judgements: list[Judgement]


def find(rules: Rules[Any], ids: Collection[str]) -> Found:
    """The evidence on each pair with one of these records."""
    records, known, found = rules.records, dict[Evidence, Evidence](), {}
    for pair in rules.pairs(ids):
        one, other = records[pair[0]], records[pair[1]]
        if not (one.is_domain and other.is_domain) and (evidence := rules.compare(*pair)):
            # There are few distinct ones, and a great many pairs.
            found[pair] = known.setdefault(evidence, evidence)
    return found


def judge(rules: Rules[Any], found: Found, earlier: Mapping[Pair, Earlier]) -> Verdict:
    ordered = {pair: old.relation for pair, old in earlier.items() if old.is_ordered}
    found = found | {
        pair: Evidence(_STANDING[old.relation], old.reasons, old.doubts)
        for pair, old in earlier.items()
        if _stands(rules, pair, old, found.get(pair))
    }
    found = {pair: evidence for pair, evidence in found.items() if pair not in ordered}
    pages = _Pages(rules, found | _torn(rules, found), ordered)
    pages.join()
    return Verdict(pages.clusters, list(pages.judgements()))


def changes(judgements: Iterable[Judgement], earlier: Mapping[Pair, Earlier]) -> list[Judgement]:
    """What must be said to leave these standing, and no others but the operator's."""
    lapsed, news = {pair for pair, old in earlier.items() if not old.is_ordered}, []
    for new in judgements:
        lapsed.discard(pair := (new.first, new.second))
        old = earlier.get(pair)
        if not old or new != Judgement(*pair, old.relation, old.reasons, old.doubts):
            news.append(new)
    return news + [Judgement(*pair) for pair in sorted(lapsed)]


def _stands(rules: Rules[Any], pair: Pair, old: Earlier, evidence: Evidence | None) -> bool:
    """A new phone number does not make a new person, nor a move a new office."""
    if old.relation not in _STANDING or not all(id in rules.records for id in pair):
        return False
    if evidence and (evidence.is_same or old.relation == "unsure"):
        return False
    was_edited = any(rules.records[id].last_edit > old.seq for id in pair)
    return was_edited and rules.would_stand(*pair, old.reasons)


def _torn(rules: Rules[Any], found: Found) -> Found:
    """An "I. Lee" may be Ian or Ivy, and must not lead either to the other's page."""
    sure = Clusters(pair for pair, evidence in found.items() if evidence.strength > Strength.GOOD)
    fits: dict[Cluster, list[tuple[str, str, Evidence]]] = defaultdict(list)
    for pair, evidence in found.items():
        for short, long in (pair, pair[::-1]) if evidence.is_same else ():
            is_short = rules.is_short_for(short, long)
            if is_short and rules.rank(short) >= min(rules.rank(long), Rank.REACHABLE):
                fits[sure.of(short)].append((short, long, evidence))
    return {
        pair_of(short, long): Evidence(Strength.UNSURE, ours.reasons, (*ours.doubts, CONFLICT))
        for ones in fits.values()
        for (short, long, ours), (_, rival, theirs) in permutations(ones, 2)
        if ours.strength <= min(theirs.strength, Strength.STRONG)
        and rival != long
        and rules.is_short_for(short, rival)
        and rules.are_opposed(long, rival)
    }


class _Pages:
    def __init__(self, rules: Rules[Any], found: Found, ordered: Mapping[Pair, Relation]) -> None:
        self._rules, self._found = rules, found
        self._rank, self._known = cache(self._rank_of), cache(self._known_in)
        self._parted = {pair for pair, relation in ordered.items() if relation == "different"}
        self.clusters = Clusters(pair for pair, relation in ordered.items() if relation == "same")

    def join(self) -> None:
        standing = [pair for pair, e in self._found.items() if e.strength == Strength.STANDING]
        self._join_peers(self._open(standing, self._are_barred), self._are_barred)
        pairs = [pair for pair, evidence in self._found.items() if evidence.is_same]
        for rank in sorted(Rank, reverse=True):
            pairs = self._unjoined(pairs)
            due = [pair for pair in pairs if self._rank_of_pair(pair) == rank]
            for strength in (Strength.STRONG, Strength.GOOD, Strength.FAIR):
                conflict = partial(self._conflict, is_strong=strength == Strength.STRONG)
                waiting = [pair for pair in due if self._found[pair].strength >= strength]
                # One that joins a page may bring it within reach of another.
                while waiting:
                    self._join_at(rank, self._open(waiting, conflict), conflict)
                    if waiting == (waiting := self._unjoined(waiting)):
                        break

    def _unjoined(self, pairs: Iterable[Pair]) -> list[Pair]:
        of = self.clusters.of
        return [pair for pair in pairs if of(pair[0]) != of(pair[1])]

    def _rank_of_pair(self, pair: Pair) -> Rank:
        return min(self._rank(self.clusters.of(pair[0])), self._rank(self.clusters.of(pair[1])))

    def judgements(self) -> Iterator[Judgement]:
        for pair, (strength, reasons, doubts) in sorted(self._found.items()):
            one, other = map(self.clusters.of, pair)
            if one == other:
                if strength >= Strength.FAIR:
                    yield Judgement(*pair, "same", reasons, doubts)
            elif strength == Strength.RELATED:
                if not self._are_parted(one, other):
                    yield Judgement(*pair, "related", reasons, doubts)
            elif not self._are_settled(one, other):
                conflict = (CONFLICT,) * (strength > Strength.UNSURE)
                yield Judgement(*pair, "unsure", reasons, doubts + conflict)

    def _open(
        self, pairs: Iterable[Pair], conflict: Conflict
    ) -> dict[Cluster, dict[Cluster, Strength]]:
        """Each page, with those that it could join and how strongly."""
        near: dict[Cluster, dict[Cluster, Strength]] = defaultdict(dict)
        for pair in pairs:
            one, other = map(self.clusters.of, pair)
            if one != other and (other in near.get(one, ()) or not conflict(one, other)):
                strength = max(self._found[pair].strength, near[one].get(other, Strength.FAIR))
                near[one][other] = near[other][one] = strength
        return near

    def _join_at(
        self, rank: Rank, near: Mapping[Cluster, Mapping[Cluster, Strength]], conflict: Conflict
    ) -> None:
        # Two slips for one name need not be alike.
        are_rivals = conflict if rank == Rank.FORMER else self._are_barred
        joining, peers = defaultdict(list), {}
        for page, others in near.items():
            if self._rank(page) > rank:
                continue
            firmer = {other: how for other, how in others.items() if self._rank(other) > rank}
            best = [other for other, how in firmer.items() if how == max(firmer.values())]
            if not best:
                peers[page] = others
            elif len(best) == 1:
                joining[best[0]].append(page)
        for firm, pages in joining.items():
            rivals = {p for two in combinations(pages, 2) if are_rivals(*two) for p in two}
            if joiners := [page[0] for page in pages if page not in rivals]:
                self.clusters.join([firm[0], *joiners])
        self._join_peers(peers, conflict)

    def _join_peers(self, near: Mapping[Cluster, Collection[Cluster]], conflict: Conflict) -> None:
        """All that hang together, less any that fits two rivals; or none, if rivals remain."""

        def has_rivals(pages: Collection[Cluster]) -> bool:
            return len(pages) > LARGEST_BLOCK or any(
                conflict(*two) for two in combinations(pages, 2)
            )

        sure = {page for page, others in near.items() if not has_rivals(others)}
        wanted = Clusters((a[0], b[0]) for a in sure for b in near[a] if a < b and b in sure)
        for ids in wanted:
            if len(ids) == 2 or not has_rivals([*map(self.clusters.of, ids)]):
                self.clusters.join(ids)

    def _are_settled(self, one: Cluster, other: Cluster) -> bool:
        """A loose spelling that has found its page casts no doubt on another."""
        if self._are_parted(one, other):
            return True
        if any(self._between(one, other, Rank.FORMER)):
            return False
        return min(self._rank(one), self._rank(other)) >= Rank.FORMER or self._conflict(one, other)

    def _conflict(self, one: Cluster, other: Cluster, *, is_strong: bool = False) -> bool:
        """A page may have had two names, and a vaguer record need fit only one of them."""
        if self._are_barred(one, other):
            return True
        leaders = [pair_of(*two) for two in product(self._leaders(one), self._leaders(other))]
        fits = any(evidence.is_same for evidence in self._between(one, other, Rank.REACHABLE))
        if fits and (len(leaders) == 1 or self._rank(one) != self._rank(other)):
            return False
        are_two = self._rules.are_opposed if is_strong else self._rules.are_apart
        return any(are_two(*pair) for pair in leaders)

    def _are_barred(self, one: Cluster, other: Cluster) -> bool:
        return self._are_parted(one, other) or self._any(self._rules.are_barred, one, other)

    def _are_parted(self, one: Cluster, other: Cluster) -> bool:
        is_ordered = self._parted and any(pair_of(*p) in self._parted for p in product(one, other))
        return bool(is_ordered) or self._any(self._rules.are_parted, one, other)

    def _any(self, holds: Callable[[str, str], bool], one: Cluster, other: Cluster) -> bool:
        return any(holds(*two) for two in product(self._known(one), self._known(other)))

    def _between(self, one: Cluster, other: Cluster, enough: Rank) -> Iterator[Evidence]:
        pairs = product(self._leaders(one, enough), self._leaders(other, enough))
        return filter(None, (self._found.get(pair_of(*two)) for two in pairs))

    def _leaders(self, page: Cluster, enough: Rank = Rank.FIRM) -> list[str]:
        least = min(enough, self._rank(page))
        return [id for id in self._known(page) if self._rank((id,)) >= least]

    def _rank_of(self, page: Cluster) -> Rank:
        if len(page) > 1:
            return max(self._rank((id,)) for id in page)
        return self._rules.rank(page[0]) if self._known(page) else Rank.VAGUE

    def _known_in(self, page: Cluster) -> list[str]:
        """An operator may have merged a record that the rules cannot read."""
        return [id for id in page if id in self._rules.records]
