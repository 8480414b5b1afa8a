"""What 500 calls a day buy at each depth. These counts do not vary."""

from collections.abc import AsyncIterator
from math import ceil
from typing import get_args

import httpx2

from ari_common.model.places import Suburb
from ari_common.runtime.settings import Depth
from benchmarks.measuring import report
from tests.support.figures import expected
from tests.support.rig import Rig, own_rig

SYDNEY = 650
SUBURBS = [Suburb(f"Place {n}", "NSW", "2000", population=10**6 - n) for n in range(SYDNEY)]
# Every suburb costs the same, so the greater depths are measured on a few.
SAMPLE = SUBURBS[:5]


async def one_call_an_agent(rig: Rig) -> AsyncIterator[bool]:
    """The obvious crawler. Yields after each call, True if that call was for an agent."""
    headers = {"x-api-key": rig.sandbox.api_key}
    async with httpx2.AsyncClient(base_url=rig.sandbox.url, headers=headers) as http:

        async def get(path: str, **query: object):
            return (await http.get(f"/v1/{path}", params=query)).raise_for_status().json()

        for suburb in SUBURBS:
            place = {"suburb": suburb.name, "state": suburb.state, "postcode": suburb.postcode}
            [located] = await get("addressLocators", searchLevel="Suburb", **place)
            yield False
            [id] = (entry["id"] for entry in located["ids"] if entry["level"] == "Suburb")
            agencies = await get("agencies", q=f"suburbId:{id}", pageSize=100)
            yield False
            for agency in agencies:
                roster = (await get(f"agencies/{agency['id']}"))["agents"]
                yield False
                for agent in roster:
                    await get(f"agents/{agent['id']}")
                    yield True


def wrong_figures(rig: Rig) -> int:
    """How many of the sample's pages differ from what the sandbox's own listings give."""
    agencies = [agency for suburb in SAMPLE for agency in rig.agencies(suburb)]
    listings = [listing for agency in agencies for listing in agency.listings]
    pages = {("suburbs", s.id): [x for x in listings if x.place.name == s.name] for s in SAMPLE}
    for agency in agencies:
        pages["agencies", agency.id] = agency.listings
        for agent in agency.agents:
            pages["agents", agent.id] = [x for x in agency.listings if agent.id in x.agent_ids]
    today = rig.clock().date()
    return sum(
        any(shown[name] != value for name, value in expected(theirs, today).items())
        for page, theirs in pages.items()
        for shown in [rig.page(*page)["figures"]]
    )


async def cost_at(depth: Depth) -> None:
    async with own_rig() as rig:
        rig.set(depth=depth, domain_daily_limit=10**6)
        sandbox = await rig.start_sandbox(SAMPLE, agencies=10, agents=10, history_years=10)
        sandbox.daily_limit = 10**6
        each = (await rig.run()).calls / len(SAMPLE)
        report(f"Calls a suburb at `{depth}`", each, "calls", under=33.1 * (depth == "sales"))
        report(f"Days for Sydney at `{depth}`", ceil(SYDNEY * each / 500), "days")
        if depth == "sales":
            report(
                "Pages whose figures are not the sandbox's", wrong_figures(rig), "pages", under=1
            )
            sandbox.requests.clear()
            rig.next_day(31)
            await rig.run()
            each = sum("/listings" in url for url in rig.urls) / len(SAMPLE) / 10
            report("Calls an agency to refresh its sales", each, "calls", under=1.01)
            report("The same pages after that", wrong_figures(rig), "pages", under=1)


async def planned_days() -> None:
    async with own_rig() as rig:
        del rig.env["ARI_DOMAIN_RESERVE"]
        await rig.start_sandbox(SUBURBS)
        for estimate in (await rig.cli("plan", "--json")).json["estimates"]:
            if estimate["daily_limit"] == 500:
                report(
                    f"Days that `ari plan` gives at `{estimate['depth']}`", estimate["days"], "days"
                )


async def main() -> None:
    for depth in get_args(Depth):
        await cost_at(depth)
    await planned_days()
    await rosters_of_sydney()


async def rosters_of_sydney() -> None:
    async with own_rig() as rig:
        del rig.env["ARI_DOMAIN_RESERVE"]
        rig.set(refresh_days=0)
        await rig.start_again()
        sandbox = await rig.start_sandbox(SUBURBS, agencies=10, agents=10)
        sandbox.daily_limit = 10**6
        crawler = one_call_an_agent(rig)
        baseline = sum([await anext(crawler) for _ in range(500)])
        await crawler.aclose()
        # In the window's last hour, so that the reserve is spent as it is under `ari up`.
        rig.next_day(11.5 / 24)
        published = []
        while not published or published[-1]["agencies"] < SYDNEY * 10:
            published.append((await rig.run()).status.published)
            rig.next_day()
    report("Agents published by 500 calls", published[0]["agents"], "agents", least=3900)
    report(
        "The same, against one call an agent", published[0]["agents"] / baseline, "times", least=9
    )
    report("Days to cover Sydney's rosters, harvested in full", len(published), "days", under=17)
