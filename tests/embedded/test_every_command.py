"""Each command's main path, as a default install has it: with no URL for either server.

Other tests name their servers, so they cannot see a command that behaves differently without.
"""

import asyncio
import json
import os
import shlex
import signal
import subprocess
import sys
import zipfile
from contextlib import AsyncExitStack
from pathlib import Path
from threading import Thread

import click
import pytest
import yaml
from click.testing import CliRunner

from ari import embedded
from ari.main import ari as program
from ari_common.runtime.telemetry import configure_logging
from ari_sandbox.domain import DomainSandbox, World
from ari_sandbox.model import ModelSandbox
from ari_sandbox.model.author import faithful_summary
from ari_sandbox.portals import AccelaPortal, County
from tests.files import test_census_file as census
from tests.imports import test_feeds as feeds
from tests.imports.samples import AGENTS, SALES
from tests.permits.heron import YEAR

OFFICE = {"office": "estate_agent", "name": "Gum Realty", "addr:suburb": "Bondi"}
PLACE = {
    "type": "Feature",
    "id": "node/1",
    "geometry": {"type": "Point", "coordinates": [151.27, -33.89]},
    "properties": OFFICE | {"addr:state": "NSW", "addr:postcode": "2026", "@id": "node/1"},
}
FILES = {
    "agents.csv": "\n".join(AGENTS),
    "sales.csv": "\n".join(SALES),
    "feed.xml": "\n".join(feeds.feed(*feeds.MESSAGES)),
    "places.geojson": json.dumps(PLACE),
    "seeds.json": json.dumps({"agencies": [{"id": 1, "name": "Fig Realty", "state": "NSW"}]}),
    "suburbs.csv": "Suburb,State,Postcode\nRyde,NSW,2112",
    "traffic.csv": "Top pages,Clicks,Impressions\nhttps://a.example/suburbs/bondi-nsw-2026/,7,90",
    "permits.csv": "Permit Number,Site Address\nB-1,1 Main St",
}


def commands_of(command, path=()):
    is_group = isinstance(command, click.Group)
    if not is_group or command.invoke_without_command:
        yield path
    for name in command.list_commands(None) if is_group else []:
        yield from commands_of(command.get_command(None, name), (*path, name))


class Operator:
    """Gives commands in this process, which saves the second that each takes to start."""

    def __init__(self, home):
        self.current = home / "export/current"
        self.commands = set(commands_of(program))
        self.given = set()

    def __call__(self, line, **settings):
        """Returns what it printed. A command that fails raises its error."""
        env = {f"ARI_{name.upper()}": value for name, value in settings.items()}
        result = CliRunner().invoke(program, self._noted(line), env=env, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in line else result.stdout

    def until(self, line, words):
        """For a command that stays up: stops it once it has said these words."""
        command = [sys.executable, "-u", "-m", "ari", *self._noted(line)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, text=True, **pipes) as child:
            try:
                has_said_them = any(words in said for said in child.stdout)
            finally:
                child.send_signal(signal.SIGTERM)
            rest = child.stdout.read()
        assert (has_said_them, child.returncode) == (True, 0), rest

    def published(self, section):
        """Each page's id, by its name."""
        return {e["name"]: e["id"] for e in self.read(section)}

    def read(self, name):
        return json.loads((self.current / f"{name}.json").read_text())

    def _noted(self, line):
        words = shlex.split(line)
        self.given.add(max((c for c in self.commands if c == (*words[: len(c)],)), key=len))
        return words


@pytest.fixture
def ari(home, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("ARI_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ARI_HOME", str(home))
    monkeypatch.setenv("ARI_MONITOR_PORT", "0")
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    with embedded.nats(home), embedded.postgres(home):
        yield Operator(home)
    configure_logging("info")


@pytest.fixture
def serve():
    """Serves stand-ins from another thread, since each command has a loop of its own."""
    loop, serving = asyncio.new_event_loop(), AsyncExitStack()
    (thread := Thread(target=loop.run_forever)).start()

    def wait_for(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result()

    def serve(stand_in):
        wait_for(serving.enter_async_context(stand_in.serving()))
        return stand_in

    yield serve
    wait_for(serving.aclose())
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


def begin_with_permits_alone(ari):
    ari("permits import permits.csv --county Tern")
    assert ari.read("counties")[0]["permit_count"] == 1
    status = ari("status --json")
    assert (status["permits"], status["health"]["headline"]) == (1, "All is well")
    assert "import agents" not in ari("doctor")
    assert "Permits    1" in ari("run")
    ari.until("up", "dashboard listening")
    ari.until("serve monitor", "dashboard listening")
    assert "Wrote 1 permit" in ari("permits dump --format blds --county Tern")
    ari("backup permits.zip")


def import_files(ari):
    with zipfile.ZipFile("census.zip", "w") as pack:
        pack.writestr(census.G01, census.PEOPLE)
        pack.writestr(census.G02, census.MEDIANS)
        pack.writestr(census.NAMES, census.workbook())
    for what in (
        "agents agents.csv",
        "sales sales.csv",
        "listings feed.xml --agency 'WATTLE=Wattle Realty'",
        "places places.geojson",
        "census census.zip",
    ):
        assert "Exported 3 agents" in ari(f"import {what}")
    assert "Gum Realty" in ari.published("agencies")
    assert "1 agency" in ari("seed seeds.json")
    ari("traffic import traffic.csv")


def edit_pages(ari):
    zebedee, mara, omar = (ari.published("agents")[row.split(",")[0]] for row in AGENTS[1:])
    assert mara in ari("find Lindqvist")
    assert "Lindqvist" in ari(f"explain agent {mara}")
    for order, count in [
        (f"hide agent {mara}", 2),
        (f"unhide agent {mara}", 3),
        (f"merge agent {omar} {zebedee}", 2),
        (f"split agent {omar}", 3),
        (f"erase agent {omar} --yes", 2),
        (f"correct agent {mara} first_name=Marama", 2),
    ]:
        ari(order)
        assert len(ari.read("agents")) == count, order
    assert "Marama Lindqvist" in ari.published("agents")
    ari("review accept --all --doubt date --yes")
    sale = ari("sales list 2 Elm --json")[0]["id"]
    ari(f"sales exclude {sale}")
    assert sale in ari("edits --only exclusion")
    ari(f"sales include {sale}")
    ari("duplicates")
    ari(f"content pin agent {mara} --text 'Her own words.'")
    assert "Her own words." in ari(f"content preview agent {mara}")
    ari(f"content unpin agent {mara}")


def harvest_domain(ari, serve):
    world = World(agencies_per_suburb=1, agents_per_agency=1, listings_per_agency=1)
    domain = serve(DomainSandbox(world))
    key = {"domain_api_url": domain.url, "domain_api_key": domain.api_key}
    ari("suburbs import suburbs.csv")
    assert "Ryde" in ari("suburbs list")
    ari("pause domain")
    ari("resume domain")
    ari("override --suburb Ryde", **key)
    [override] = ari("override list --json")
    ari(f"override cancel {override['id']}")
    work = ari("work list --state pending --json")[0]["key"]
    ari(f"work skip {work}")
    assert "skipped" in ari(f"work show {work}")
    ari(f"work retry {work}")
    ari("plan", **key)
    assert ari("run --max-calls 6 --json", **key)["calls"] == len(domain.requests) > 0
    assert "completed" in ari("runs")
    ari("report")
    ari("suburbs remove Ryde")
    assert "Ryde" not in ari.published("suburbs")


def review_text(ari, serve):
    model = serve(ModelSandbox(author=lambda facts: f"{faithful_summary(facts)} It is haunted."))
    settings = {"model_provider": "openai", "model_url": model.base_url("openai")}
    ari("run", model_api_key=model.api_key, model_name="claude-haiku-5-5", **settings)
    *_, accepted, rejected = (item["id"] for item in ari("review --kind text --json"))
    assert "Approved" in ari(f"review accept {accepted}")
    assert "Rejected" in ari(f"review reject {rejected}")
    first, second, *_ = (f"{held['kind']} {held['id']}" for held in ari("content review --json"))
    ari(f"content approve {first}")
    ari(f"content reject {second}")
    ari(f"content regenerate {second}")
    assert "1 queued" in ari("content")
    ari("content templates prompts")


def harvest_permits(ari, serve):
    portal = serve(AccelaPortal(county=County(parcels=1, permits=1, **YEAR)))
    entry, parcel = (
        portal.catalog_entry | {"limits": {"spacing_seconds": 0}},
        portal.county.parcel(0),
    )
    place = {"name": parcel.city, "portal": "accela", "cities": [parcel.city]}
    catalog = {"county": "Heron", "portals": {"accela": entry}, "jurisdictions": [place]}
    Path("heron.yaml").write_text(yaml.safe_dump(catalog))
    Path("parcels.csv").write_text(f"parcel,city\n{parcel.id},{parcel.city}")
    job = ari("permits harvest heron.yaml parcels.csv --json")["job"]
    assert [county["permit_count"] for county in ari.read("counties")] == [1, 1]
    ari(f"permits probe heron.yaml --parcel {parcel.id}")
    assert "1 permit" in ari(f"permits parcel heron.yaml {parcel.id}")
    ari("permits backfill heron.yaml --from 2024-01-01 --to 2024-01-02")
    assert job in ari("permits status")
    assert ari(f"permits dump {job} --json")["files"]["extracted"] == 1
    assert "Extracted 1 permit" in ari("permits reparse")
    ari("permits throttle portal-heron-accela --spacing 1")


def publish_and_rewrite(ari):
    for command in ("export", "dump all.db", "site", "rebuild", "backup all.zip"):
        ari(command)
    assert "NATS_URL" in ari("env")
    before = ari.published("agencies")
    ari("sources remove osm --yes")
    ari("purge --yes")
    assert "osm" not in ari("sources")
    assert "Gum Realty" not in ari.published("agencies")
    ari("restore all.zip --yes")
    assert ari.published("agencies") == before


def try_it_out(ari):
    ari.until("sandbox --port 0", "ARI_MODEL_URL")
    assert ari("demo --json", domain_daily_limit="3")["calls"] == 3


@pytest.mark.timeout(600)
def test_every_command_works_on_the_embedded_servers(ari, serve):
    begin_with_permits_alone(ari)
    import_files(ari)
    edit_pages(ari)
    harvest_domain(ari, serve)
    review_text(ari, serve)
    harvest_permits(ari, serve)
    publish_and_rewrite(ari)
    try_it_out(ari)

    assert ari.commands - ari.given == set(), "Give each new command above."
