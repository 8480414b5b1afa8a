"""`python -m tests.worlds NAME`: each week's score, and then what went wrong."""

import asyncio
import json
import time
from collections import defaultdict

import click

from ari_common.runtime.telemetry import configure_logging
from tests.support.rig import own_rig
from tests.worlds.playing import play, world


@click.command()
@click.argument("name")
@click.option("--seed", default=1)
@click.option("--offices", default=40)
@click.option("--weeks", default=52)
@click.option("--examples", default=8, help="How many to print of each kind.")
@click.option("--set", "rates", multiple=True, metavar="KEYWORD=NUMBER", help="Such as noise=0.")
def main(name, seed, offices, weeks, examples, rates):
    configure_logging("error")
    keywords = {key: float(number) for key, number in (rate.split("=") for rate in rates)}
    found = asyncio.run(watch(world(name)(seed, offices, weeks, **keywords)))
    for heading, details in found.items():
        print(f"\n{heading}: {len(details)}")
        for detail in details[:examples]:
            print(f"  {detail}")


async def watch(weeks):
    """Gives the last week's failures, and any week's shared pages, leaks and mishaps."""
    first_seen, number, started = {}, 0, time.perf_counter()
    async with own_rig() as rig:
        async for played in play(rig, weeks):
            number, score = number + 1, played.score
            print(f"Week {number:2} ({time.perf_counter() - started:3.0f} s): {score}", flush=True)
            lasting = {"Shared": score.shared, "Leak": score.leaks, "Mishap": played.mishaps}
            for group, findings in lasting.items():
                for finding in findings:
                    first_seen.setdefault((group, finding), number)
    found = defaultdict(list)
    for finding in sorted(score.wrong + score.strays, key=lambda finding: finding.kind):
        found[f"At the end, {finding.kind}"].append(finding.detail)
    for (group, finding), number in first_seen.items():
        found[f"{group}, {finding.kind}"].append(f"Week {number}: {finding.detail}")
    return found | {"To review": [json.dumps(item, ensure_ascii=False) for item in played.review]}


main()
