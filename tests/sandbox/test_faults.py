import asyncio
import time

import httpx2
import pytest

from ari_sandbox.domain import DomainSandbox
from ari_sandbox.faults import Fault


class Gate(asyncio.Event):
    """A gate that tells when a request has reached it."""

    def __init__(self):
        super().__init__()
        self.reached = asyncio.Event()

    async def wait(self):
        self.reached.set()
        return await super().wait()


async def statuses(api, count):
    return [(await api.get("/v1/me")).status_code for _ in range(count)]


async def test_a_fault_skips_then_fires_then_ends_and_every_call_counts(api, sandbox):
    fault = sandbox.faults.add(Fault(path="/me$", skip=1, times=2, status=503))
    assert await statuses(api, 4) == [200, 503, 503, 200]
    assert [call.status for call in sandbox.requests] == [200, 503, 503, 200]
    assert (fault.fired, sandbox.used()) == (2, 4)


async def test_an_endless_fault_lasts_until_cleared(api, sandbox):
    sandbox.faults.add(Fault(times=None, status=500))
    assert await statuses(api, 3) == [500] * 3
    sandbox.faults.clear()
    assert await statuses(api, 1) == [200]


async def test_a_fault_matches_the_decoded_query(api, sandbox):
    sandbox.faults.add(Fault(path="suburbId:7$", body=b"<html>", headers={"Retry-After": "3"}))
    spared = await api.get("/v1/agencies", params={"q": "suburbId:8"})
    struck = await api.get("/v1/agencies", params={"q": "suburbId:7"})
    assert spared.json() == []
    assert (struck.status_code, struck.text, struck.headers["Retry-After"]) == (200, "<html>", "3")


async def test_a_rewrite_edits_the_normal_reply(api, sandbox, agency):
    sandbox.faults.add(Fault(rewrite=lambda reply: reply | {"name": "a\0b"}))
    reply = (await api.get(f"/v1/agencies/{agency.id}")).json()
    assert (reply["id"], reply["name"]) == (agency.id, "a\0b")


async def test_a_reset_drops_the_connection_and_costs_a_call(api, sandbox):
    sandbox.faults.add(Fault(reset=True))
    with pytest.raises(httpx2.TransportError):
        await api.get("/v1/me")
    assert (sandbox.requests[0].status, sandbox.used()) == (None, 1)


async def test_a_delay_slows_the_reply(api, sandbox):
    sandbox.faults.add(Fault(delay=0.05))
    start = time.monotonic()
    assert await statuses(api, 1) == [200]
    assert time.monotonic() - start >= 0.05


async def test_a_gated_request_is_recorded_and_charged_while_it_waits(sandbox, search, clock):
    gate = Gate()
    sandbox.faults.add(Fault(gate=gate))
    reply = asyncio.create_task(search("Rent"))
    await gate.reached.wait()
    [call] = sandbox.requests
    assert (call.method, call.at, call.status, sandbox.used()) == ("POST", clock.now, None, 1)
    assert b"Rent" in call.body
    gate.set()
    assert (await reply).status_code == call.status == 200


async def test_shutdown_does_not_wait_for_a_gate(world, stranger):
    sandbox, gate = DomainSandbox(world), Gate()
    sandbox.faults.add(Fault(gate=gate))
    async with asyncio.timeout(5), sandbox.serving() as url:
        reply = asyncio.create_task(stranger.get(f"{url}/v1/me"))
        await gate.reached.wait()
    with pytest.raises(httpx2.TransportError):
        await reply


async def test_control_routes_set_faults_and_show_the_record(api):
    order = {"path": "/v1/me", "times": None, "status": 502, "body": "Bad gateway"}
    assert (await api.post("/_sandbox/faults", json=order)).status_code == 201
    assert (await api.get("/v1/me")).text == "Bad gateway"
    assert (await api.delete("/_sandbox/faults")).status_code == 204
    await api.get("/v1/me")

    record = (await api.get("/_sandbox/requests")).json()
    assert (record["count"], record["by_day"]) == (2, {"2026-03-02": 2})
    assert record["by_status"] == {"502": 1, "200": 1}
    assert record["requests"][0]["url"] == "/v1/me"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("status=503", "malformed"),
        ('{"stauts": 503}', "unknown field `stauts`"),
        ('{"status": 42}', "$.status"),
        ('{"status": 503, "times": 0}', "$.times"),
        ('{"status": 503, "path": "("}', "not a regular expression"),
        ('{"headers": {"X-Two": "a\\nb"}}', "$.headers"),
        ('{"path": "/v1/me"}', "needs one of"),
    ],
)
async def test_a_bad_fault_is_refused_with_the_reason(api, sandbox, body, reason):
    reply = await api.post("/_sandbox/faults", content=body)
    assert reply.status_code == 400
    assert reason in reply.json()["detail"]
    assert list(sandbox.faults) == []
