"""How rightly the rules link invented records, and what linking two national sources costs."""

import asyncio
import csv
import random
import time
import tomllib
from collections import Counter
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from ari.catching_up import catch_up
from ari_common.model.events.directory import AgencyFetched, AgentListed
from ari_processor.importing.importer import run_import
from ari_processor.importing.readers import READERS
from ari_processor.importing.request import Request
from ari_processor.importing.staging import Staged
from benchmarks.measuring import Cost, cost_of, megabytes_of, report, stop
from benchmarks.nation import AGENTS, Nation
from benchmarks.scale import AUSTRALIA, load_nation
from tests.linking.population import Population, pairs_in, true_pairs
from tests.linking.records import judged, relation_of
from tests.support.rig import Rig, own_rig

SHARING_A_SWITCHBOARD = 5000
# In a city, and in the nation.
SALES_A_WEEK = (1000, 10_000)
WEEK_HEADINGS = ["Address", "Suburb", "State", "Date", "Price", "Agency", "Agent"]
HARD_PAIRS = Path(__file__).parents[1] / "tests/linking/hard_pairs.toml"


def accuracy() -> None:
    population = Population(suburbs=2000, seed=2030)
    kinds = {"Agencies": population.agencies, "Agents": population.agents}
    for (name, records), (pages, _) in zip(kinds.items(), judged(*kinds.values()), strict=True):
        made, true = pairs_in(pages), true_pairs(records)
        right = 100 * len(made & true)
        report(f"{name}: right, of {len(made):,} links", right / len(made), "%", least=99.9)
        report(f"{name}: found, of {len(true):,} true pairs", right / len(true), "%", least=90)


def hard_pairs() -> None:
    """Each is judged alone."""
    for kind, pairs in tomllib.loads(HARD_PAIRS.read_text()).items():
        found = Counter((pair["same"], relation_of(kind, pair)) for pair in pairs)
        for is_same, name in [(True, "true"), (False, "false")]:
            counts = ", ".join(f"{found[is_same, r]} {r}" for r in ("same", "unsure", "apart"))
            print(f"| Hard pairs of {kind} that are {name} | {counts} | |")


def write_agents(path: Path, suburbs: int) -> None:
    """Everyone that Domain has, as a spreadsheet would have them."""
    events = (envelope.event for envelope in Nation(suburbs).envelopes())
    with path.open("w", newline="") as file:
        rows, team, written = csv.writer(file), [], 0
        rows.writerow(["First name", "Last name", "Mobile", "Phone", "Agency", "Suburb", "State"])
        for event in events:
            if isinstance(event, AgentListed):
                team.append(event.profile)
            elif isinstance(event, AgencyFetched):
                office = f"{event.profile.name} Pty Ltd", event.profile.suburb, event.profile.state
                for agent in team:
                    phone = (
                        "0491 570 006" if (written := written + 1) <= SHARING_A_SWITCHBOARD else ""
                    )
                    rows.writerow([agent.first_name, agent.last_name, agent.mobile, phone, *office])
                team = []


def write_week(path: Path, agents: Path, sales: int) -> None:
    """Sales by any of the agents, of whom one in five is misspelt. One sale in five is repeated."""
    chance, rows = random.Random(sales), []
    with agents.open(newline="") as file:
        people = list(csv.reader(file))[1:]
    for number in range(sales):
        first, last, _, _, agency, suburb, state = chance.choice(people)
        last = last[0] + last[2:] if chance.random() < 0.2 else last
        for days in (0, 3)[: 1 + (chance.random() < 0.2)]:
            day, price = datetime.now(UTC).date() - timedelta(days), 500_000 + number * 100
            address = f"{number % 300 + 1} Weekly Road", suburb, state
            rows.append([*address, day, price, agency.removesuffix(" Pty Ltd"), f"{first} {last}"])
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([WEEK_HEADINGS, *rows])


async def cost_of_linking(rig: Rig, kind: str, path: Path) -> Cost:
    """From the start of processor until the tables hold every link."""
    staged = Staged(READERS[kind], Request(kind=kind))
    staged.read([path])
    async with rig.session() as context:
        await run_import(context, staged, partial(catch_up, context))
    started, peak = time.perf_counter(), 0.0
    children = [await rig.spawn("serve", name) for name in ("loader", "processor")]
    while await rig.query("select from awaited_linking"):
        peak = max(peak, *(megabytes_of(child.pid) for child in children))
        await asyncio.sleep(0.1)
    seconds = time.perf_counter() - started
    await stop(*children)
    return Cost(seconds, peak)


async def costs(rig: Rig, suburbs: int) -> tuple[Cost, list[Cost]]:
    """Of linking everyone, and then each week's sales."""
    await load_nation(rig, suburbs)
    write_agents(agents := rig.folder / "agents.csv", suburbs)
    whole = await cost_of_linking(rig, "agents", agents)
    [pages] = await rig.query("select count(distinct page_id) from links where kind = 'agent'")
    assert pages["count"] > 0.99 * suburbs * AGENTS
    weeks = []
    for sales in SALES_A_WEEK:
        write_week(week := rig.folder / "week.csv", agents, sales * suburbs // AUSTRALIA)
        weeks.append(await cost_of_linking(rig, "sales", week))
    return whole, weeks


async def main() -> None:
    accuracy()
    hard_pairs()
    async with own_rig() as rig:
        tenth, _ = await costs(rig, AUSTRALIA // 10)
        whole, weeks = await costs(rig, AUSTRALIA)
        exported = await cost_of(rig, "export")
    report("Linking 150,000 agents from each of two sources", whole.seconds, "s", under=70)
    report("Linking: memory", whole.megabytes, "MB", under=1000)
    report("Linking: ten times the data", whole.seconds / tenth.seconds, "times", under=12)
    for sales, week in zip(SALES_A_WEEK, weeks, strict=True):
        report(f"Linking a week's {sales:,} sales into them", week.seconds, "s", under=5)
    report("Full export of those linked pages", exported.seconds, "s")
