"""What each kind of refusal costs."""

from datetime import timedelta
from itertools import pairwise

import pytest
from msgspec import structs

from ari_common.model.events.work import WorkSettled
from ari_sandbox.faults import Fault
from tests.support.rig import BONDI, MANLY, RYDE

ROSTER = r"^/v1/agencies/\d+$"


def roster_of(agency):
    return f"^/v1/agencies/{agency.id}$"


def use_oauth(rig):
    rig.set(
        domain_api_key="",
        domain_client_id=rig.sandbox.client_id,
        domain_client_secret=rig.sandbox.client_secret,
    )


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 503},
        {"reset": True},
        {"delay": 5},
        {"status": 429, "headers": {"X-Quota-Exceeded": "Minute", "Retry-After": "1"}},
    ],
    ids=["5xx", "reset", "timeout", "per-minute 429"],
)
async def test_a_transient_error_is_retried_with_a_token_of_its_own(rig, fault):
    sandbox = await rig.start_sandbox(agencies=1)
    sandbox.faults.add(Fault(path=ROSTER, **fault))

    result = await rig.run(domain_timeout=2)

    assert result.calls == len(rig.urls) == 4
    assert len(rig.ids("agents")) == 3
    [error] = await rig.query("select endpoint, attempt, will_retry from api_errors")
    assert error == {"endpoint": "/v1/agencies/{id}", "attempt": 1, "will_retry": True}


async def test_an_item_that_keeps_failing_is_abandoned_and_blocks_nothing(rig):
    sandbox = await rig.start_sandbox([BONDI, MANLY])
    bad = rig.agencies()[0]
    sandbox.faults.add(Fault(path=roster_of(bad), status=500, times=None))
    key = f"agency:{bad.id}"

    async with rig.up("quota", "loader", "discovery", "processor"):
        await rig.until("select from suburbs where name = 'Manly' and searched_at is not null")
        await rig.until("select having (select count(*) from agencies where status = 'open') = 5")
        waiting = (
            "select retry_at from work where key = $1 and attempts >= $2 and state <> 'in_progress'"
        )
        for attempts in range(1, 6):
            [work] = await rig.until(waiting, key, attempts)
            if attempts > 2 and work["retry_at"]:
                rig.clock.advance(work["retry_at"] - rig.clock())
        await rig.until("select from work where state = 'abandoned'")

    tries = [e for e in await rig.events(WorkSettled) if e.key == key]
    waits = [(e.retry_at - e.at).total_seconds() for e in tries[:-1]]
    assert all(
        least <= w <= least * 1.2 for w, least in zip(waits, [1, 2, 4, 300, 900], strict=True)
    )
    assert tries[-1].reason.startswith("HTTP 500")
    assert {work["state"] for k, work in (await rig.work()).items() if k != key} == {"complete"}


async def test_permanent_errors_are_parked_after_one_call_each(rig):
    sandbox = await rig.start_sandbox(agencies=4)
    for agency, status in zip(rig.agencies(), (400, 404, 422), strict=False):
        sandbox.faults.add(Fault(path=roster_of(agency), status=status, times=None))

    result = await rig.run()

    assert (result.outcome, result.calls) == ("completed", 6)
    parked = await rig.query("select reason from work where state = 'failed' order by 1")
    assert [row["reason"][:8] for row in parked] == ["HTTP 400", "HTTP 404", "HTTP 422"]
    assert len(rig.ids("agencies")) == 1


async def test_use_of_the_key_elsewhere_lowers_our_count(rig):
    sandbox = await rig.start_sandbox(agencies=10)
    sandbox.spend(495)

    result = await rig.run()

    assert sandbox.used() == 500
    assert 429 not in [request.status for request in sandbox.requests]
    assert result.status.budgets["domain"].left == 0


async def test_the_locators_own_count_does_not_lower_ours(rig):
    sandbox = await rig.start_sandbox()
    sandbox.spend(499, package="locator")

    assert (await rig.run()).status.budgets["domain"].left == 495


async def test_a_daily_429_from_the_locator_stops_only_the_locator(rig):
    sandbox = await rig.start_sandbox([BONDI, MANLY], agencies=1)
    ryde = rig.world.suburb(RYDE.name, RYDE.state, RYDE.postcode)
    await rig.list_suburbs(structs.replace(RYDE, domain_id=ryde.id))
    sandbox.spend(500, package="locator")

    first = await rig.run()

    assert (first.status.budgets["domain"].pause, rig.ids("suburbs")) == (None, {RYDE.id})
    assert sum("addressLocators" in url for url in rig.urls) == 1
    assert {work["attempts"] for work in (await rig.work()).values()} == {0}
    rig.next_day()
    assert (await rig.run()).calls == 6
    assert len(rig.ids("suburbs")) == 3


async def test_a_daily_429_waits_for_retry_after_at_no_attempt(rig):
    sandbox = await rig.start_sandbox(agencies=1)
    headers = {"X-Quota-Exceeded": "Day", "Retry-After": "7200", "X-Quota-PerDay-Remaining": "0"}
    sandbox.faults.add(Fault(path=ROSTER, status=429, headers=headers))

    first = await rig.run()
    assert (first.outcome, first.status.budgets["domain"].pause.cause) == ("completed", "waiting")
    assert {work["attempts"] for work in (await rig.work()).values()} == {0}
    rig.clock.advance(timedelta(minutes=110))
    assert (await rig.run()).calls == 0
    rig.clock.advance(timedelta(minutes=11))

    assert (await rig.run()).calls == 1
    assert len(rig.ids("agents")) == 3


async def test_a_bad_key_costs_one_call_a_start_and_leaves_the_backlog(rig):
    await rig.start_sandbox(agencies=6)
    await rig.run(most_calls=2)
    backlog = {key: (w["state"], w["attempts"]) for key, w in (await rig.work()).items()}

    finished = await rig.cli("run", domain_api_key="key_" + "0" * 32, code=1)
    assert "Check ARI_DOMAIN_API_KEY" in finished.err
    assert len(rig.urls) == 3
    assert (await rig.run(domain_api_key="key_" + "1" * 32)).calls == 1
    assert {key: (w["state"], w["attempts"]) for key, w in (await rig.work()).items()} == backlog

    assert (await rig.run()).outcome == "completed"
    assert len(rig.ids("agencies")) == 6


async def test_a_project_with_no_package_pauses_and_is_not_taken_for_a_missing_locator(rig):
    # With no listings, only the locator can lead to these agencies.
    sandbox = await rig.start_sandbox([BONDI, MANLY], agencies=1, listings=0)
    packages, sandbox.packages = sandbox.packages, set()

    assert "Agents & Listings package" in (await rig.run()).problem
    assert (await rig.run()).calls == 1
    assert not await rig.query("select from work where state in ('failed', 'abandoned')")
    sandbox.packages = packages

    assert (await rig.run()).outcome == "completed"
    assert len(rig.ids("agencies")) == 2
    assert not await rig.query("select from suburbs where locator_refused_at is not null")


async def test_a_project_that_gains_only_agents_and_listings_uses_listing_search(rig):
    sandbox = await rig.start_sandbox([BONDI, MANLY], agencies=1)
    sandbox.packages = set()
    await rig.run()
    sandbox.packages = {"agents_listings"}

    assert (await rig.run()).outcome == "completed"
    assert len(rig.ids("agencies")) == 2
    assert sum("addressLocators" in url for url in rig.urls) == 2


async def test_oauth_renews_a_token_that_dies_early(rig):
    sandbox = await rig.start_sandbox()
    use_oauth(rig)

    def expire(reply):
        sandbox.expire_tokens()
        return reply

    sandbox.faults.add(Fault(path=ROSTER, rewrite=expire))

    result = await rig.run(domain_concurrency=1)

    assert (result.outcome, len(rig.ids("agencies"))) == ("completed", 3)
    assert [request.status for request in sandbox.requests] == [200, 200, 200, 401, 200, 200]


async def test_oauth_renews_only_once(rig):
    sandbox = await rig.start_sandbox()
    use_oauth(rig)
    sandbox.faults.add(Fault(path="addressLocators", status=401, times=None))

    result = await rig.run()

    assert (result.outcome, result.calls, sandbox.tokens_issued) == ("error", 2, 2)


async def test_oauth_without_the_locators_scope_spends_no_call_finding_out(rig):
    sandbox = await rig.start_sandbox()
    sandbox.packages.discard("locator")
    use_oauth(rig)

    result = await rig.run()

    assert result.status.budgets["domain"].spent == len(rig.urls) == 5
    assert len(rig.ids("agencies")) == 3


async def test_a_wrong_oauth_secret_says_so_and_spends_nothing(rig):
    await rig.start_sandbox()
    use_oauth(rig)

    result = await rig.run(domain_client_secret="secret_wrong")

    assert "ARI_DOMAIN_CLIENT_SECRET" in result.problem
    assert result.status.budgets["domain"].spent == len(rig.urls) == 0


async def test_a_six_hour_outage_spends_under_30_calls_and_loses_nothing(rig):
    sandbox = await rig.start_sandbox([BONDI, MANLY, RYDE], agencies=8)
    await rig.run(most_calls=2)
    sandbox.faults.add(Fault(path="", status=503, times=None))
    ends = rig.clock() + timedelta(hours=6)
    quiet = """select (health #>> '{outage,until}')::timestamptz as probe_at from budgets
        where leases = '{}' and (health #>> '{outage,until}')::timestamptz > $1"""

    async with rig.up("quota", "loader", "discovery", "processor"):
        while (probe_at := (await rig.until(quiet, rig.clock()))[0]["probe_at"]) < ends:
            rig.clock.advance(probe_at - rig.clock())
    during = await rig.run()

    assert during.outcome == "error"
    assert "seems to be down" in during.problem
    assert 10 < len(rig.urls) - 2 < 30
    assert sum(work["attempts"] for work in (await rig.work()).values()) == 5
    probes = [request.at for request in sandbox.requests[-10:]]
    assert all(later - earlier > timedelta(minutes=29) for earlier, later in pairwise(probes))
    sandbox.faults.clear()
    rig.clock.advance(timedelta(minutes=31))
    assert (await rig.run()).outcome == "completed"
    assert len(rig.ids("agencies")) == 24
