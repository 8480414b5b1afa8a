"""The metrics, and the rules and the Grafana dashboard that use them."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from unittest.mock import AsyncMock

import aiohttp
import pytest
import yaml
from nats.js.errors import ServiceUnavailableError
from prometheus_client.parser import text_string_to_metric_families

from ari import services
from ari.catching_up import catch_up
from ari_common.runtime.log import Log
from ari_monitor.detector import Detector
from ari_monitor.metrics import METRICS
from ari_monitor.observation import SERVICES
from ari_monitor.problems import STALL_AFTER
from tests.monitor.scenes import busy_day

ROOT = Path(__file__).parents[2]
RULES_FILE = ROOT / "deploy/observability/alerts.yml"
RULES = yaml.safe_load(RULES_FILE.read_text())["groups"][0]["rules"]
PANELS = json.loads((ROOT / "deploy/observability/dashboard.json").read_text())["panels"]
QUERIES = [rule["expr"] for rule in RULES] + [t["expr"] for p in PANELS for t in p["targets"]]

needs_promtool = pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not on PATH")


def promtool(*args):
    done = subprocess.run(["promtool", *args], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


async def scrape(url):
    async with aiohttp.request("GET", f"{url}/metrics", raise_for_status=True) as reply:
        families = text_string_to_metric_families(await reply.text())
    return [sample for family in families for sample in family.samples]


def total(samples, name, **labels):
    found = [s.value for s in samples if s.name == name and labels.items() <= s.labels.items()]
    assert found, (name, labels)
    return sum(found)


def assert_answerable(query, samples):
    """Every metric, label and label value that the query names is among the samples."""
    selectors = re.findall(r"(ari_\w+)(?:\{(.*?)\})?", query)
    assert selectors, query
    known = set()
    for name, matchers in selectors:
        series = [sample.labels for sample in samples if sample.name == name]
        assert series, query
        known.update(series[0])
        for label, values in re.findall(r'(\w+)[=!~]+"(.*?)"', matchers):
            assert set(values.split("|")) <= {labels[label] for labels in series}, query
    for grouping in re.findall(r"by \((.*?)\)", query):
        assert set(grouping.split(", ")) <= known, query


async def test_a_scrape_tells_the_truth_and_has_all_that_the_rules_and_panels_ask_for(
    rig, dashboard
):
    url = await dashboard()
    assert total(await scrape(url), "ari_server_up", server="postgres") == 1
    await rig.list_suburbs()
    assert total(await scrape(url), "ari_server_up", server="postgres") == 0
    await busy_day(rig)

    samples = await scrape(url)

    assert total(samples, "ari_server_up") == 2
    assert total(samples, "ari_calls_total", budget="domain") == len(rig.urls) == 10
    assert total(samples, "ari_calls_total", kind="agency", outcome="refused") == 1
    assert total(samples, "ari_budget_calls_left", budget="domain") == 0
    assert total(samples, "ari_budget_dollars_spent", budget="model") == 1.25
    assert total(samples, "ari_work_items", state="failed") == 1
    assert total(samples, "ari_pages", section="agents") == len(rig.ids("agents"))
    assert total(samples, "ari_content_pages", tier="generated") == 4
    assert total(samples, "ari_permit_jobs", status="open") == 1
    assert total(samples, "ari_export_behind") == 0
    assert {sample.name for sample in samples} == set(METRICS)
    for query in QUERIES:
        assert_answerable(query, samples)

    rig.next_day()
    await rig.list_suburbs()
    later = await scrape(url)
    assert total(later, "ari_consumer_lag", consumer="loader") == 1
    assert total(later, "ari_budget_calls_left", budget="domain") == 10
    assert total(later, "ari_export_age_seconds") > 86_400
    await rig.servers.wipe_postgres()
    async with rig.session() as context:
        await catch_up(context)
    rebuilt = await scrape(url)
    assert (total(rebuilt, "ari_calls_total"), total(rebuilt, "ari_export_behind")) == (10, 1)


async def test_postgres_is_not_blamed_when_nats_is_connected_but_cannot_serve_the_log(
    rig, dashboard, monkeypatch
):
    url, context = await dashboard(), await rig.enter(rig.session())
    await catch_up(context)
    monkeypatch.setattr(Log, "last_seq", AsyncMock(side_effect=ServiceUnavailableError))
    detector = Detector(context)

    for _ in range(2):
        with pytest.raises(ServiceUnavailableError):
            await detector.observe()
        rig.clock.advance(STALL_AFTER)

    assert detector.problems == []
    assert [(s.labels, s.value) for s in await scrape(url)] == [({"server": "nats"}, 0)]
    async with aiohttp.request("GET", url) as reply:
        assert "NATS cannot be read" in await reply.text()


async def test_an_export_leaves_word_of_itself_and_nothing_in_the_log(rig, dashboard):
    await rig.start_sandbox()
    await rig.run()
    before = len(await rig.envelopes())
    rig.next_day()

    await rig.export()

    samples, pages = await scrape(await dashboard()), len(list(rig.current.glob("[as]*s/*.json")))
    assert total(samples, "ari_content_pages", tier="fallback") == pages
    assert total(samples, "ari_export_age_seconds") < 86_400
    assert total(samples, "ari_export_behind") == 0
    assert len(await rig.envelopes()) == before


@needs_promtool
def test_promtool_accepts_the_rules_and_every_panels_query(tmp_path):
    recordings = [{"record": f"q{number}", "expr": query} for number, query in enumerate(QUERIES)]
    (tmp_path / "q.yml").write_text(yaml.dump({"groups": [{"name": "q", "rules": recordings}]}))

    promtool("check", "rules", RULES_FILE, tmp_path / "q.yml")


@needs_promtool
def test_the_rules_fire_on_trouble_and_not_on_health():
    promtool("test", "rules", Path(__file__).with_name("rules.yml"))


def test_monitor_knows_every_service():
    assert list(SERVICES) == list(services.SERVICES)


def test_every_metric_and_rule_is_documented():
    manual = (ROOT / "docs/reference/monitoring.md").read_text()

    assert [n for n in [*METRICS, *(r["alert"] for r in RULES)] if f"`{n}`" not in manual] == []
