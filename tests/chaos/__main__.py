"""`python -m tests.chaos`: the long round, on one nats-server and then on three."""

import asyncio
import random
import re
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import click

from ari_common.runtime.telemetry import configure_logging
from tests.chaos import imports, records
from tests.chaos.faults import catalogue
from tests.chaos.round import playing, schedule
from tests.chaos.verdicts import breaches


@click.command()
@click.option("--passes", default=5, help="How many times each fault strikes, in each half.")
@click.option("--nodes", type=click.Choice([1, 3]), multiple=True, default=[1, 3])
@click.option("--seed", default=0, help="Sets the order of the faults, but not their timing.")
@click.option("--only", default="", help="Only the faults whose names match this pattern.")
def main(passes, nodes, seed, only):
    configure_logging("error")
    found = []
    for size in nodes:
        folder = Path(tempfile.mkdtemp(prefix="ari-chaos-"))
        print(f"NATS nodes: {size}. Logs are in {folder}, and stay there if the round fails.")
        if breached := asyncio.run(play(folder, passes, size, seed, only)):
            found += breached
        else:
            shutil.rmtree(folder)
    print("\n".join(found) or "G1 to G8 held.")
    sys.exit(bool(found))


async def play(folder, passes, nodes, seed, only):
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    # The kills of each kind of import depend on no timing, so once is enough.
    timed, exact = catalogue(nodes) | records.catalogue(), imports.catalogue()
    every, names = timed | exact, [*timed] * passes + [*exact]
    if not (faults := [every[name] for name in names if re.search(only, name)]):
        raise click.BadParameter(f"The faults are: {'; '.join(every)}.", param_hint="--only")
    random.Random(seed).shuffle(faults)
    last = [fault for fault in faults if fault.target == records.AFTER_THE_HARVEST]
    days = schedule([fault for fault in faults if fault not in last], most_a_day=5)
    async with playing(folder, len(days), nodes=nodes, seed=seed) as round:
        for number, today in enumerate(days, 1):
            print(f"Day {number} of {len(days)}:", "; ".join(f.name for f in today), flush=True)
            await round.day(today)
        await round.calm()
        found = await breaches(round)
        if last:
            print("Afterwards:", "; ".join(fault.name for fault in last), flush=True)
            found += await round.afterwards(last)
        urls = round.rig.urls
        print(f"{round.fired.total()} faults fired; {len(round.seen)} events", end="; ")
        print(f"{round.reader.releases} exports read.")
        print(f"domain: {len(urls)} calls, {len(urls) - len(set(urls))} of them repeats")
        print(*(workload.summary() for workload in round.workloads.values()), sep="\n")
    return found


if __name__ == "__main__":
    main()
