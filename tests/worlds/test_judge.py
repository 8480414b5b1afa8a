"""ARI is told of a few offices for six busy weeks, and must know who is who."""

from tests.worlds import first
from tests.worlds.playing import play


def told(findings):
    return "\n".join(f"{finding.kind}: {finding.detail}" for finding in dict.fromkeys(findings))


async def test_six_untidy_weeks_leave_one_right_page_for_each_person(rig):
    # This seed has each kind of spelling at least once.
    weeks = first.weeks(seed=3, offices=8, count=6, churn=3, pace=3)
    played = [week async for week in play(rig, weeks)]

    mishaps = [mishap for week in played for mishap in week.mishaps]
    leaks = [leak for week in played for leak in week.score.leaks]
    shared = [page for week in played for page in week.score.shared]
    last = played[-1].score
    assert not mishaps, told(mishaps)
    assert not leaks, told(leaks)
    assert not shared, told(shared)
    assert last.right >= 98, told(last.wrong)
    assert last.review_per_100 <= 5, played[-1].review


async def test_the_judge_finds_no_fault_with_tidy_files(rig):
    weeks = first.weeks(seed=1, offices=4, count=3, noise=0, churn=0, pace=3)
    played = [week async for week in play(rig, weeks)]

    mishaps, last = [mishap for week in played for mishap in week.mishaps], played[-1].score
    findings = [*mishaps, *last.wrong, *last.shared, *last.leaks, *last.strays]
    assert not findings, told(findings)
