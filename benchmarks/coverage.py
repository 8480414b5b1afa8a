"""What 500 calls a day buy, at depth `roster` with refresh off. These counts do not vary."""

from collections.abc import AsyncIterator

import httpx2

from ari_common.model.places import Suburb
from benchmarks.measuring import report
from tests.support.rig import Rig, own_rig

SYDNEY = 650
SUBURBS = [Suburb(f"Place {n}", "NSW", "2000", population=10**6 - n) for n in range(SYDNEY)]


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


async def main() -> None:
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
    report("Days to cover Sydney", len(published), "days", under=17)
