"""An installation that has something of everything to show."""

from datetime import timedelta

from ari.catching_up import catch_up
from ari_common.model.commands.core import Override
from ari_common.model.events.permits import JobStarted, ParcelsIndexed, Target
from ari_common.model.events.work import BudgetSet, Limits, SpendCarried
from ari_common.runtime.receipts import Receipt, leave_receipt
from ari_sandbox.faults import Fault
from tests.support.rig import BONDI, MANLY, RYDE

MARKUP = "<script>alert(1)</script>"


async def busy_day(rig):
    """Ten calls fetch Ryde, by an override, and Bondi. One agency's roster is refused."""
    sandbox = await rig.start_sandbox([BONDI, MANLY, RYDE])
    rig.set(domain_daily_limit=10, domain_concurrency=1)
    refused = rig.agencies()[0].id
    body = f'{{"message": "{MARKUP}"}}'.encode()
    sandbox.faults.add(Fault(path=f"/agencies/{refused}$", status=400, body=body))
    await rig.order(Override(suburb="Ryde"))
    await rig.run()
    await add_other_sources(rig)
    return refused


async def add_other_sources(rig):
    now = rig.clock()
    targets = [Target(1, "routed", portal="portal-x", search="a"), Target(2, "unrouted")]
    limits = Limits(money=5_000_000, resets_at=(now + timedelta(hours=12)).time())
    async with rig.session() as context:
        await context.log.append_all(
            [
                BudgetSet(at=now, budget="model", limits=limits),
                SpendCarried(at=now, budget="model", calls=40, money=1_250_000),
                ParcelsIndexed(at=now, job="roofs", index="i", targets=targets),
                JobStarted(
                    at=now, job="roofs", county="Marion", kind="harvest", portals={}, index="i"
                ),
            ]
        )
        tiers = {"generated": 4, "fallback": 18}
        await leave_receipt(context.log, Receipt(now, await context.log.last_seq(), tiers))
        await catch_up(context)
