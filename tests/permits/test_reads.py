"""Which job wants which permit read, from events alone."""

from ari.catching_up import catch_up
from ari_common.model.events.permits import (
    JobStarted,
    ParcelsIndexed,
    PermitsListed,
    PermitUnavailable,
    Target,
)
from ari_common.model.events.work import WorkRequested
from ari_common.model.permits.records import Permit
from ari_permits import work


async def test_the_latest_job_with_a_reason_reads_a_permit_until_the_portal_answers(rig):
    at = rig.clock()

    def start(job, details=True):
        targets = [Target(1, "routed", portal="p", search="s")]
        common = {"at": at, "job": job, "index": job}
        yield ParcelsIndexed(**common, targets=targets)
        yield JobStarted(**common, county="c", kind="harvest", portals={"C": "p"}, details=details)

    def listed(job):
        found = [Permit(number="1", status="Issued")]
        return PermitsListed(
            at=at, portal="p", token=1, job=job, county="c", search="s", permits=found
        )

    async def after(*events):
        await rig.append(*events)
        async with rig.session() as context:
            await catch_up(context)
        return [(row["job"], row["work"]) for row in await rig.query("table permits_to_read")]

    batch = work.request("details", "p", "batch", work.DetailsArgs("a", [work.Hit("1")]))
    answer = PermitUnavailable(at=at, portal="p", token=2, number="1", reason="broken")

    assert await after(*start("a"), *start("lists", details=False), listed("lists")) == []
    assert await after(listed("a"), listed("lists")) == [("a", None)]
    assert await after(WorkRequested(at=at, requests=[batch])) == [("a", batch.key)]
    assert await after(*start("b")) == [("b", None)]
    assert await after(answer) == []
    assert await after(*start("c")) == [("c", None)]
