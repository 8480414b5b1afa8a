"""The demo overlay from first start to shutdown, with each service as a process of its own."""

import asyncio
import json

import pytest

from tests.deploy.manifests import program
from tests.support.waiting import eventually


@pytest.mark.timeout(400)
async def test_services_wait_for_their_servers_outlive_them_and_obey_an_operator(demo, postgres):
    program("nginx")
    services = sorted(set(demo.overlay.with_role("service")) - {"loader", "quota"}, reverse=True)

    await demo.start(*services)
    await demo.start_container("exporter", "nginx")
    await are_alive_but_not_ready(demo, services)
    await demo.start("sandbox", "nats-0")
    await demo.until_probes("readiness", ["nats-0"])
    await are_alive_but_not_ready(demo, services)
    await postgres.start()
    await demo.start("quota", "loader")
    services += ["quota", "loader"]
    await demo.until_probes("readiness", services)
    agent, other, *_ = await eventually(lambda: served_agents(demo, at_least=2), 120)

    await demo.kill("nats-0")
    await are_alive_but_not_ready(demo, services)
    assert await served_agents(demo)
    await demo.start("nats-0")
    await demo.until_probes("readiness", services)
    postgres.stop()
    await are_alive_but_not_ready(demo, services)
    await postgres.start()
    await demo.until_probes("readiness", services)

    await an_operator_can_look(demo, agent)
    await an_operator_can_steer(demo, agent, other)
    assert (await demo.get("monitor", "dashboard", "/metrics"))[0] == 200
    assert await asyncio.gather(*map(demo.terminate, services)) == [0] * len(services)
    assert not [name for name in services if "permissions violation" in demo.output(name).lower()]


async def are_alive_but_not_ready(demo, services):
    await demo.until_probes("readiness", services, 503)
    assert {await demo.probe("liveness", name) for name in services} == {200}


async def served_agents(demo, at_least=1):
    status, body = await demo.get("exporter", "files", "/agents.json")
    agents = json.loads(body) if status == 200 else []
    if len(agents) < at_least:
        return None
    status, _ = await demo.get("exporter", "files", f"/agents/{agents[0]['slug']}/")
    return agents if status == 200 else None


async def an_operator_can_look(demo, agent):
    status = await demo.exec("operator", "status")
    assert 0 < status["budgets"]["domain"]["spent"] <= status["budgets"]["domain"]["limit"] == 60
    runs = await demo.exec("operator", "runs")
    assert "serve quota" in json.dumps(runs)
    assert "crashed" not in json.dumps(runs)
    assert agent["slug"] in json.dumps(await demo.exec("operator", "find", agent["name"]))
    assert (await demo.exec("operator", "explain", "agent", agent["id"]))["status"] == "listed"
    assert await demo.exec("operator", "plan")
    assert "agency:" in json.dumps(await demo.exec("operator", "work", "list"))
    assert "may only publish commands" in await demo.exec("operator", "backup", "/tmp/x", code=1)


async def an_operator_can_steer(demo, agent, other):
    """Each command_loops answers, a call is made, and the export follows: all is at work again."""

    async def names():
        return {entry["id"]: entry["name"] for entry in await served_agents(demo)}

    async def is_published():
        found = await names()
        return found.get(agent["id"]) == "Sam Example" and other["id"] not in found

    async def override_is_done():
        [override] = await demo.exec("operator", "override", "list")
        return override["calls"] >= 1

    for order in [
        ("pause", "domain"),
        ("override", "--agent", agent["id"]),
        ("resume", "domain"),
        ("hide", "agent", agent["id"]),
        ("unhide", "agent", agent["id"]),
        ("correct", "agent", agent["id"], "first_name=Sam", "last_name=Example"),
        ("erase", "agent", other["id"], "--yes"),
    ]:
        assert (await demo.exec("operator", *order))["accepted"]
    await eventually(override_is_done)
    await eventually(is_published, 120)
