"""The Census figures of an import that are new or have changed."""

from collections.abc import Iterator, Mapping

from ari_common.model.events import Event
from ari_common.model.events.imports import CensusImported, Tally
from ari_common.model.events.work import Json
from ari_common.model.places import Census
from ari_processor.importing.staging import Staged
from ari_sources.files.reading import SuburbCensus

NAMESAKES = "one of several suburbs of its name in its state"

_SUBURBS_AN_EVENT = 500


def census_events(
    staged: Staged, known: Mapping[str, Census], stamp: Json, *, replace: bool
) -> Iterator[Event]:
    """The Census has no postcodes, so nothing says which of two namesakes a page is about."""
    tally = staged.report.records["suburb"] = Tally()
    given = {place: rows[0].census for place, rows in staged.census.items() if _is_one(rows)}
    if namesakes := sum(len(rows) for place, rows in staged.census.items() if place not in given):
        staged.report.left_out[NAMESAKES] = namesakes
    changes: list[tuple[str, Census | None]] = [
        (place, census)
        for place, census in sorted(given.items())
        if tally.count(known.get(place), census)
    ]
    if replace:
        absent = sorted(known.keys() - given.keys())
        tally.retired = len(absent)
        changes += ((place, None) for place in absent)
    for start in range(0, len(changes), _SUBURBS_AN_EVENT):
        yield CensusImported(**stamp, suburbs=dict(changes[start : start + _SUBURBS_AN_EVENT]))


def _is_one(rows: list[SuburbCensus]) -> bool:
    return len({(row.district, row.census) for row in rows}) == 1
