"""Compares a list of suburbs, or the Census's figures for them, with what is known."""

from collections import defaultdict

import msgspec

from ari_common.model.events.directory import SuburbsListed
from ari_common.model.events.imports import CensusImported, Tally
from ari_common.model.places import Census, Suburb
from ari_processor.importing.comparison import SQL, Comparison, Loss, Outcome, in_parts
from ari_sources.files.reading import SuburbCensus, SuburbList

NOT_ASKED_FOR = "not asked for"
NAMESAKES = "one of several suburbs of its name in its state"

_SUBURBS_AN_EVENT = 500


async def compare_list(comparison: Comparison) -> Outcome:
    """A list never removes a suburb, and its blank cells keep what is known."""
    rows = await comparison.connection.fetch(SQL["listed_suburbs"])
    known = {suburb.id: suburb for suburb in (msgspec.convert(dict(row), Suburb) for row in rows)}
    report, news = comparison.staged.report, []
    tally = report.records["suburb"] = Tally()
    for _, listed in comparison.staged.each(SuburbList):
        report.repeats += listed.repeats
        report.left_out[NOT_ASKED_FOR] = report.left_out.get(NOT_ASKED_FOR, 0) + listed.unwanted
        for suburb in listed.suburbs:
            old = known.get(suburb.id)
            if tally.count(old, old.updated_by(suburb) if old else suburb):
                news.append(suburb)
    parts = in_parts(news, _SUBURBS_AN_EVENT)
    return Outcome(
        SuburbsListed(**comparison.own, origin="imported", suburbs=part) for part in parts
    )


async def compare_census(comparison: Comparison) -> Outcome:
    """The Census has no postcodes, so nothing says which of two namesakes a page is about."""
    report = comparison.staged.report
    stored = await comparison.connection.fetch(SQL["census"], report.source)
    known = {place: Census(**figures) for place, figures in stored}
    by_place: dict[str, list[SuburbCensus]] = defaultdict(list)
    for _, row in comparison.staged.each(SuburbCensus):
        by_place[row.suburb.id].append(row)
    given = {place: rows[0].census for place, rows in by_place.items() if _is_one(rows)}
    if namesakes := sum(len(rows) for place, rows in by_place.items() if place not in given):
        report.left_out[NAMESAKES] = namesakes
    absent = sorted(known.keys() - given.keys()) if comparison.replace else []
    tally = report.records["suburb"] = Tally(retired=len(absent))
    changes: list[tuple[str, Census | None]] = [
        *(item for item in sorted(given.items()) if tally.count(known.get(item[0]), item[1])),
        *((place, None) for place in absent),
    ]
    parts = in_parts(changes, _SUBURBS_AN_EVENT)
    events = (CensusImported(**comparison.stamp, suburbs=dict(part)) for part in parts)
    return Outcome(events, losses=[Loss("suburb", len(absent), len(known))])


def _is_one(rows: list[SuburbCensus]) -> bool:
    return len({(row.district, row.census) for row in rows}) == 1
