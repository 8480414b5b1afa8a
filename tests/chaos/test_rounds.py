"""Short rounds on real processes. `python -m tests.chaos` is the long one."""

import sys

import pytest

from tests.chaos import sabotage
from tests.chaos.faults import catalogue
from tests.chaos.round import playing, schedule
from tests.chaos.verdicts import breaches

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="a full disk needs tmpfs or prlimit"),
    pytest.mark.timeout(400),
]

PIPELINE = ("quota", "loader", "discovery", "processor", "exporter")


async def test_the_guarantees_hold_through_a_kill_in_every_gap_and_of_every_process(tmp_path):
    faults = [fault for name, fault in catalogue(1).items() if "SIGSTOP with" not in name]
    days = schedule(faults, most_a_day=7)

    async with playing(tmp_path, len(days)) as round:
        for today in days:
            await round.day(today)
        await round.calm()

        assert await breaches(round) == []
    assert round.fired == {fault.name: 1 for fault in faults}
    assert len(round.rig.urls) > len(set(round.rig.urls))


async def test_a_cluster_harvests_on_without_its_leader(tmp_path):
    async with playing(tmp_path, 1, nodes=3, services=PIPELINE) as round:
        await round.day([catalogue(3)["NATS leader lost"]])
        await round.calm()

        assert await breaches(round) == []
    assert round.fired == {"NATS leader lost": 1}


@pytest.mark.parametrize(
    ("damage", "gap", "guarantee"),
    [
        (sabotage.call_without_claiming, "call made but nothing stored", "G1"),
        (sabotage.commit_the_checkpoint_before_the_rows, "checkpoint moved but no rows", "G3"),
        (sabotage.take_files_from_the_live_export, "files half written", "G6"),
    ],
    ids=["claim", "checkpoint", "swap"],
)
async def test_a_round_catches_a_broken_mechanism(tmp_path, damage, gap, guarantee):
    async with playing(tmp_path, 1, services=PIPELINE, sabotage=damage) as round:
        await round.day([catalogue(1)[f"SIGKILL with {gap}"]])

        assert guarantee in {breach[:2] for breach in await breaches(round, patience=0)}
