"""Compares visits to pages with those known. Only ids are kept, since an agent's URL names them."""

from collections import Counter
from collections.abc import Iterable, Mapping

from ari_common.errors import AriError
from ari_common.model.events.content import TrafficImported, Visits
from ari_common.model.events.imports import Tally
from ari_processor.importing.comparison import SQL, Comparison, Outcome, in_parts
from ari_sources.files.reading import PageVisits

NO_PAGE = "it is no published page"

_PAGES_AN_EVENT = 5000


async def compare(comparison: Comparison) -> Outcome:
    """It replaces every earlier file, so if any page differs, all are appended."""
    connection, report = comparison.connection, comparison.staged.report
    rows = [row for _, row in comparison.staged.each(PageVisits)]
    pages = dict(map(tuple, await connection.fetch(SQL["slugs"])))
    if not (found := visits(rows, pages)):
        raise AriError(
            f"No URL in {report.files[0].name} is a published page. They should end in "
            "/agents/SLUG, /agencies/SLUG or /suburbs/SLUG."
        )
    if unmatched := sum(row.path not in pages for row in rows):
        report.left_out[NO_PAGE] = unmatched
    report.clicks = sum(page.clicks for page in found)
    known = {row["page"]: Visits(*row) for row in await connection.fetch(SQL["traffic"])}
    tally = report.records["page"] = Tally(retired=len(known.keys() - {v.page for v in found}))
    are_news = [tally.count(known.get(page.page), page) for page in found]
    parts = in_parts(found if tally.retired or any(are_news) else [], _PAGES_AN_EVENT)
    return Outcome(TrafficImported(**comparison.own, pages=part) for part in parts)


def visits(rows: Iterable[PageVisits], pages: Mapping[str, str]) -> list[Visits]:
    clicks, impressions = Counter[str](), Counter[str]()
    for row in rows:
        if page := pages.get(row.path or ""):
            clicks[page] += row.clicks
            impressions[page] += row.impressions
    return [Visits(page, clicks[page], impressions[page]) for page in sorted(clicks)]
