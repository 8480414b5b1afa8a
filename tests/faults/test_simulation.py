"""`python -m tests.faults --seed N` shows all that happened in a seed that fails here."""

from collections import Counter
from datetime import timedelta

import pytest

from ari_common.model.events.work import TokenClaimed
from ari_common.runtime.log import Log
from tests.faults.simulation import simulate
from tests.faults.verdicts import breaches

SEEDS_PER_TEST = 50
FAULTS = {
    *("request lost", "reply lost", "message delayed", "token lost", "token redelivered"),
    *("quota killed", "quota frozen", "fetcher killed", "fetcher frozen", "append refused"),
    *("call failed", "call slow", "outage", "snapshot torn"),
    *("OverrideAccepted", "OverrideCancelled", "WorkSkipped", "WorkRetried"),
}


@pytest.mark.parametrize("first", range(0, 200, SEEDS_PER_TEST))
def test_the_guarantees_hold_for_months_of_faults(first):
    failures, fired = {}, Counter()
    for seed in range(first, first + SEEDS_PER_TEST):
        simulation = simulate(seed)
        fired += simulation.fired
        if found := breaches(simulation):
            failures[seed] = found

    assert failures == {}
    assert FAULTS - set(fired) == set()


def test_a_seed_gives_the_same_log_every_time():
    first, second, other = (simulate(seed).stream.envelopes for seed in (7, 7, 8))

    assert first == second != other


def is_caught(guarantee):
    found = (breach for seed in range(50) for breach in breaches(simulate(seed)))
    return any(breach.startswith(guarantee) for breach in found)


def test_a_claim_that_has_lost_its_condition_is_caught(monkeypatch):
    conditional = Log.append_if

    def append_if(log, event, *, after):
        if isinstance(event, TokenClaimed):
            return log.append(event)
        return conditional(log, event, after=after)

    monkeypatch.setattr(Log, "append_if", append_if)

    assert is_caught("G2")


def test_no_allowance_for_clock_skew_is_caught(monkeypatch):
    monkeypatch.setattr("ari_common.runtime.ledger.budget.CLOCK_MARGIN", timedelta(0))

    assert is_caught("G1")
