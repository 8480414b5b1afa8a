import shlex

from ari_processor import search
from tests.support.rig import BONDI, MANLY, RYDE


async def test_status_runs_and_plan_tell_where_the_harvest_stands(rig):
    await rig.start_sandbox([BONDI, MANLY, RYDE])
    rig.set(domain_daily_limit=7)
    await rig.run()
    await rig.list_suburbs(BONDI)

    status = (await rig.cli("status", "--json")).json
    [run] = (await rig.cli("runs", "--json")).json
    plan = (await rig.cli("plan", "--daily-limit", 100, "--json")).json

    assert (status["budgets"]["domain"]["left"], status["loader_lag"]) == (0, 1)
    assert status["published"] == {"agents": 9, "agencies": 3, "suburbs": 1}
    assert status["work"]["agency"] == {"complete": 3, "pending": 3}
    assert (run["status"], run["calls"], run["stopped_at"]) == (
        "completed",
        7,
        f"search:{MANLY.id}",
    )
    assert run["settings"]["domain_api_key"] == "[redacted]"
    assert [(e["depth"], e["daily_limit"], e["calls"], e["days"]) for e in plan["estimates"]] == [
        ("roster", 7, 8, 3),
        ("sales", 7, 26, 5),
        ("full", 7, 53, 9),
        ("roster", 100, 8, 1),
        ("sales", 100, 26, 1),
        ("full", 100, 53, 1),
    ]
    assert len(rig.urls) == 7
    assert (await rig.run(domain_daily_limit=100, depth="full")).calls == 53


async def test_find_takes_a_name_an_email_or_a_page_url(rig):
    await rig.start_sandbox()
    agent = rig.agencies()[0].agents[0]
    agent.first_name, agent.last_name, agent.email = "Zoë", "O'Quill", "Zoe@Example.com"
    await rig.run()
    url = f"https://example.com/agents/an-old-name-{agent.id}/?utm=1"

    async with rig.session() as context, context.database.snapshot() as connection:
        for asked in ("o'quill zoe", "ZOË", "zoe@example.com", url, str(agent.id)):
            assert str(agent.id) in [row["id"] for row in await search.find(connection, asked)]
        assert await search.find(connection, "%' or ''='") == []

    assert f"/agents/zoe-oquill-{agent.id}" in (await rig.cli("find", "O'Quill")).out


async def test_importing_is_idempotent_and_filters(rig):
    rows = ["Bondi;NSW;2026;9", "Ryde;nsw;2112;20", "Darwin;NT;800;5", "Nowhere;;1;1"]
    (rig.folder / "list.csv").write_text("\n".join(["Locality;State;Zip;Population", *rows]))

    first = await rig.cli("suburbs", "import", "list.csv", "--state", "nsw", "--limit", 1)
    assert await rig.query("select id from suburbs") == [{"id": "ryde-nsw-2112"}]
    second = await rig.cli("suburbs", "import", "list.csv", "--json")
    events = len(await rig.envelopes())
    third = await rig.cli("suburbs", "import", "list.csv", "--json")

    assert "line 5" in first.out
    assert (second.json["added"], third.json["unchanged"]) == (2, 3)
    assert len(await rig.envelopes()) == events


async def test_the_probe_learns_what_the_key_can_do_and_spends_nothing_else(rig):
    sandbox = await rig.start_sandbox(listings=30)
    await rig.run(most_calls=2)

    checks = (await rig.cli("doctor", "--probe", "--json")).json
    assert len(rig.urls) == 2 + 7
    assert [check["setting"] for check in checks if check["setting"]] == []
    assert any("detailed access" in check["finding"] for check in checks)
    sandbox.packages.discard("locator")
    sandbox.access_level, sandbox.daily_limit = "basic", 900

    checks = (await rig.cli("doctor", "--probe", "--json", depth="sales")).json
    assert {check["setting"] for check in checks if check["setting"]} == {
        "ARI_DOMAIN_LOCATOR=false",
        "ARI_DEPTH=roster",
        "ARI_DOMAIN_DAILY_LIMIT=900",
    }
    assert (await rig.run(most_calls=0)).status.budgets["domain"].spent == len(rig.urls)


async def test_doctor_says_what_is_wrong(rig):
    await rig.start_sandbox()

    assert "No credentials" in (await rig.cli("doctor", domain_api_key="", code=1)).out
    assert "refused" in (await rig.cli("doctor", "--probe", domain_api_key="no", code=1)).out
    assert rig.servers.nats_url in (await rig.cli("env")).out


async def test_env_gives_all_that_a_cluster_asks_for(rig):
    files = {f"nats_{name}_file": rig.folder / name for name in ("ca", "cert", "key")}

    shown = await rig.cli("env", nats_user="operator", nats_password="it's secret", **files)

    assert dict(shlex.split(line)[1].split("=", 1) for line in shown.out.splitlines()) == {
        "NATS_URL": rig.servers.nats_url,
        "NATS_USER": "operator",
        "NATS_PASSWORD": "it's secret",
        **{f"NATS_{name.upper()}": str(rig.folder / name) for name in ("ca", "cert", "key")},
    }
    assert "--inbox-prefix _INBOX_operator" in shown.err
