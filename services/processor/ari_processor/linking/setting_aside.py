"""Which records no longer speak for their page. A list beats a mention, and news beats both."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ari_common.model.events.links import Judgement
from ari_processor.linking.agencies import AgencyRules
from ari_processor.linking.agents import AgentRules
from ari_processor.linking.evidence import Rank, Record
from ari_processor.linking.judging import CONFLICT, Verdict
from ari_processor.linking.listings import ListingRules
from ari_processor.linking.people import Person
from ari_processor.linking.ties import Nearness


def people_set_aside(rules: AgentRules, verdict: Verdict) -> Iterator[Judgement]:
    for page in verdict.pages:
        people = rules.people(page)
        for old in people:
            if newer := next((new for new in people if _has_moved(rules, old, new)), None):
                yield _because(old, newer, "their source has since listed them elsewhere")
            elif old.is_mention:
                here = [
                    one for one in people if one.is_listed or _has_the_last_word(rules, one, old)
                ]
                yield from _outlived(old, here)
    yield from _torn(rules, verdict)


def offices_set_aside(rules: AgencyRules, verdict: Verdict) -> Iterator[Judgement]:
    """Only its own source's list can close an office, since a map may drop one by chance."""
    for page in verdict.pages:
        offices = [rules.records[id] for id in page if id in rules.records]
        for old in offices:
            yield from _outlived(old, [o for o in offices if o.is_listed or o.source == old.source])


def prices_set_aside(rules: ListingRules, verdict: Verdict) -> Iterator[Judgement]:
    """Of two prices for one sale, the later is the mended one."""
    for page in verdict.pages:
        reports = (rules.records[id] for id in page if id in rules.records)
        priced = [report for report in reports if report.price and not report.is_retired]
        last = max(priced, key=lambda report: (report.last_edit, report.id), default=None)
        for old in priced:
            if last and old.price != last.price:
                yield _because(old, last, "a later report has another price")


def _outlived(mention: Record, page: Sequence[Record]) -> Iterator[Judgement]:
    """Old sales go on naming someone who has left, or an office that has closed."""
    dropped = [record for record in page if record.is_retired and record.listed_from]
    if mention.is_mention and dropped and not any(record.is_listed for record in page):
        yield _because(mention, dropped[0], "the list that had them has dropped them")


def _has_the_last_word(rules: AgentRules, listed: Person, mention: Person) -> bool:
    """Another source's sales may know better, if they have named them since."""
    is_later = listed.imported_at and mention.last_named and listed.imported_at < mention.last_named
    is_there = rules.workplaces.nearness(listed.agency, mention.agency) >= Nearness.BRAND
    return is_there and (listed.source == mention.source or not is_later)


def _has_moved(rules: AgentRules, old: Person, new: Person) -> bool:
    if not (old.is_listed_with(new) and old.imported_at and new.imported_at):
        return False
    is_elsewhere = rules.workplaces.page(old.agency) != rules.workplaces.page(new.agency)
    return is_elsewhere and old.imported_at < new.imported_at


def _torn(rules: AgentRules, verdict: Verdict) -> Iterator[Judgement]:
    """A name in sales that fits two people is no third, and may have the sales of both."""
    rivals: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for pair in verdict.judgements:
        if CONFLICT in pair.doubts:
            one, other = verdict.pages.of(pair.first), verdict.pages.of(pair.second)
            rivals[one].add(other[0])
            rivals[other].add(one[0])
    for page, others in rivals.items():
        people = rules.people(page)
        rank = max((rules.rank(one.id) for one in people), default=Rank.FIRM)
        if rank < Rank.REACHABLE and sum(_rank_of(rules, verdict, id) > rank for id in others) > 1:
            rival = rules.records[min(others & rules.records.keys())]
            yield from (_because(one, rival, "it fits more than one person") for one in people)


def _rank_of(rules: AgentRules, verdict: Verdict, id: str) -> Rank:
    return max(rules.rank(each) for each in verdict.pages.of(id) if each in rules.records)


def _because(record: Record, other: Record, reason: str) -> Judgement:
    return Judgement(record.id, other.id, "related", (reason,))
