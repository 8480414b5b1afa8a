import pytest

from ari.catching_up import catch_up
from ari_common.model.events.work import Request, WorkRequested
from ari_common.runtime.planner import Planner


@pytest.mark.parametrize(
    ("meanwhile", "stored"),
    [
        ([], ["first", "second"]),
        (["other"], ["rival", "first", "second"]),
        (["other", "permits", "other"], ["rival"] * 3),
    ],
)
async def test_an_exclusive_plan_yields_only_to_a_request_for_its_own_service(
    rig, meanwhile, stored
):
    def asking(id, service="permits"):
        request = Request(kind="details", id=id, service=service, budget="portal", priority=1)
        return WorkRequested(at=rig.clock(), requests=[request])

    async def plan(_connection, _now):
        await context.log.append_all([asking("rival", service) for service in meanwhile])
        return [asking("first"), asking("second")]

    async with rig.session() as context:
        await context.log.append(asking("seen"))
        await catch_up(context)
        await Planner(context, "permits", plan, exclusive=True).step()

    assert [event.requests[0].id for event in await rig.events(WorkRequested)] == ["seen", *stored]
