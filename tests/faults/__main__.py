"""`python -m tests.faults`: more seeds than CI runs, or one seed with its whole log."""

import sys
from collections import Counter

import click

from ari_common.model import events
from tests.faults.simulation import STORMS, simulate
from tests.faults.verdicts import breaches


@click.command()
@click.option("--seeds", default=2000, help="Run the seeds from 0 up to this.")
@click.option("--seed", type=int, help="Run this one alone, and print its log and its calls.")
@click.option("--storms", default=STORMS, help="Bursts of work and faults in each seed.")
def main(seeds, seed, storms):
    fired, calls, failed = Counter(), 0, 0
    for number in range(seeds) if seed is None else [seed]:
        simulation = simulate(number, storms)
        if seed is not None:
            for envelope in simulation.stream.envelopes:
                print(envelope.seq, events.encode(envelope.event).decode())
            print(*simulation.upstream.calls, sep="\n")
        fired += simulation.fired
        calls += len(simulation.upstream.calls)
        if found := breaches(simulation):
            failed += 1
            print(f"seed {number}:", "; ".join(found))
    print(f"{calls:,} calls, {failed} seeds failed. Fired: {dict(sorted(fired.items()))}")
    sys.exit(failed > 0)


main()
