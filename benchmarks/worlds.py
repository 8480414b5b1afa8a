"""How well ARI knows who is who, through a year of each invented world's weekly files."""

from benchmarks.measuring import report
from tests.support.rig import own_rig
from tests.worlds.playing import Played, play, world

# All but the first are by models that had seen neither the rules nor another world. Never tune on
# the last.
WORLDS = ("first", "second", "third", "fourth", "fifth", "sixth")
SEED, OFFICES, WEEKS = 1, 40, 52


def report_year(name: str, year: list[Played]) -> None:
    scores, title = [week.score for week in year], f"The {name} world"
    last = scores[-1]
    report(f"{title}: right, of {last.people} people at the end", last.right, "%", least=98)
    report(f"{title}: right, in the worst week", min(score.right for score in scores), "%")
    report(f"{title}: to review at the end", last.review_per_100, "per 100 people", under=5)
    most = max(score.review_per_100 for score in scores)
    report(f"{title}: to review in the worst week", most, "per 100 people")
    totals = {
        "shared pages": sum(len(score.shared) for score in scores),
        "leaks": sum(len(score.leaks) for score in scores),
        "skipped rows and failed orders": sum(len(week.mishaps) for week in year),
    }
    for measure, total in totals.items():
        report(f"{title}: {measure}", total, "over all weeks", under=1)
    report(f"{title}: pages and addresses that fit nothing", len(last.strays), "at the end")
    report(f"{title}: agencies, for {OFFICES} offices", last.agency_pages, "pages")
    report(f"{title}: published, of {last.true_sales:,} true sales", last.published_sales, "sales")


async def main() -> None:
    for name in WORLDS:
        async with own_rig() as rig:
            year = [week async for week in play(rig, world(name)(SEED, OFFICES, WEEKS))]
        report_year(name, year)
