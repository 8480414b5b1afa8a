"""One installation of ARI, with real servers and a sandbox of its own."""

import asyncio
import json
import os
import shutil
import sys
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from ari import orders, services
from ari.catching_up import link_records
from ari.harvest import harvest
from ari.session import session
from ari_common.clock import ShiftedClock, system_clock
from ari_common.model.events.directory import SuburbsListed
from ari_common.model.places import Suburb
from ari_common.runtime import database
from ari_common.runtime.reader import Reader
from ari_common.runtime.settings.loading import load_settings
from ari_common.secrets import Secret
from ari_exporter.export import export
from ari_loader import batches
from ari_loader.rebuild import connect_as_writer, create_tables, expect_undos
from ari_sandbox.domain import DomainSandbox, World
from tests.support.servers import started
from tests.support.waiting import eventually

BONDI = Suburb("Bondi", "NSW", "2026", population=30_000)
MANLY = Suburb("Manly", "NSW", "2095", population=20_000)
RYDE = Suburb("Ryde", "NSW", "2112", population=10_000)


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Rig:
    """Settings are variables in `env`. Methods take more of them as keywords: `depth="full"`.

    The day resets 12 hours from now, for ARI and the sandbox alike, whatever the time really is.
    Moving `clock` moves the sandbox and what runs in this process, but not a child process.
    """

    def __init__(self, servers, folder):
        self.servers = servers
        self.folder = folder
        self.clock = ShiftedClock(system_clock())
        reset = self.clock() + timedelta(hours=12)
        self.day_offset = timedelta(hours=reset.hour, minutes=reset.minute)
        self.env = {
            "ARI_HOME": str(folder / "home"),
            "ARI_NATS_URL": servers.nats_url,
            "ARI_DATABASE_URL": servers.database_url,
            "ARI_DATABASE_READ_URL": servers.database_read_url,
            "ARI_DOMAIN_RESET": f"{reset:%H:%M}",
            "ARI_DOMAIN_RESERVE": "0",
            "ARI_DEPTH": "roster",
            "ARI_MONITOR_PORT": "0",
        }
        self.sandbox = None
        self.world = None
        self._children = []
        self._resources = AsyncExitStack()

    async def __aenter__(self):
        await self.servers.wipe()
        return self

    async def __aexit__(self, *_):
        for child in self._children:
            if child.returncode is None:
                child.kill()
            await child.wait()
        await self._resources.aclose()

    async def start_sandbox(self, suburbs=(BONDI,), agencies=3, agents=3, listings=12, **world):
        """Starts Domain's stand-in, and imports the suburbs."""
        self.world = World(
            agencies_per_suburb=agencies,
            agents_per_agency=agents,
            listings_per_agency=listings,
            suburbs=[(suburb.name, suburb.state, suburb.postcode) for suburb in suburbs],
            **world,
        )
        self.sandbox = DomainSandbox(self.world, clock=lambda: self.clock() - self.day_offset)
        url = await self.enter(self.sandbox.serving())
        self.set(
            domain_api_url=url,
            domain_auth_url=f"{url}/v1/connect/token",
            domain_api_key=self.sandbox.api_key,
        )
        if suburbs:
            await self.list_suburbs(*suburbs)
        return self.sandbox

    async def start_again(self):
        """Empties the servers and the export folder, which a new log would refuse to replace."""
        await self.servers.wipe()
        shutil.rmtree(self.settings().exports, ignore_errors=True)

    async def list_suburbs(self, *suburbs):
        await self.append(SuburbsListed(at=self.clock(), origin="imported", suburbs=[*suburbs]))

    async def enter(self, async_context):
        """Holds it open until the test ends."""
        return await self._resources.enter_async_context(async_context)

    def set(self, **settings):
        self.env |= _variables(settings)

    def settings(self, **settings):
        return load_settings(self.env | _variables(settings))

    def session(self, **settings):
        return session(self.settings(**settings), self.clock)

    def next_day(self, days=1):
        self.clock.advance(timedelta(days=days))

    def agencies(self, suburb=BONDI):
        return self.world.suburb(suburb.name, suburb.state, suburb.postcode).agencies

    @property
    def urls(self):
        """Every call that Domain's stand-in has had."""
        return [request.url for request in self.sandbox.requests]

    # Running ARI

    async def run(self, most_calls=None, **settings):
        """What `ari run` does, in this process and on its clock."""
        async with self.session(**settings) as context:
            return await harvest(context, "run", asyncio.Event(), most_calls=most_calls)

    @asynccontextmanager
    async def up(self, *names, **settings):
        """What `ari up` or `ari serve` does, likewise."""
        names, stop = names or [*services.HARVESTERS, "exporter"], asyncio.Event()
        async with self.session(**settings) as context:
            loops = services.loops_of(context, names)
            async with services.recorded_run(context, "up", names), asyncio.TaskGroup() as tasks:
                tasks.create_task(services.until_stopped(context, loops, stop))
                yield context
                stop.set()

    async def order(self, command, **settings):
        async with self.session(**settings) as context:
            return (await orders.send(context, command)).answer

    async def export(self, **settings):
        async with self.session(**settings) as context:
            await link_records(context)
            return await export(context, even_if_current=True)

    async def spawn(self, *args, **settings):
        """`ari` as a child process, which is killed when the test ends. See `output_of`."""
        inherited = {name: text for name, text in os.environ.items() if not name.startswith("ARI_")}
        stem = self.folder / f"child-{len(self._children)}"
        with stem.with_suffix(".out").open("w") as out, stem.with_suffix(".err").open("w") as err:
            child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "ari", *map(str, args)),
                env=inherited | self.env | _variables(settings),
                cwd=self.folder,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )
        self._children.append(child)
        child.stem = stem
        return child

    def output_of(self, child):
        out, err = (child.stem.with_suffix(suffix).read_text() for suffix in (".out", ".err"))
        return Finished(child.returncode, out, err)

    async def cli(self, *args, code=0, **settings):
        child = await self.spawn(*args, **settings)
        await child.wait()
        finished = self.output_of(child)
        assert finished.code == code, finished.err
        return finished

    async def publish(self, subject, body):
        """Does what `nats pub` does, in the bare protocol: no headers, no id and no reply."""
        url, body = (
            urlsplit(self.servers.nats_url),
            body.encode() if isinstance(body, str) else body,
        )
        reader, writer = await asyncio.open_connection(url.hostname, url.port)
        hello = json.dumps({"verbose": False, "user": url.username, "pass": url.password})
        writer.write(f"CONNECT {hello}\r\nPUB {subject} {len(body)}\r\n".encode())
        writer.write(body + b"\r\nPING\r\n")
        await reader.readuntil(b"PONG\r\n")
        writer.close()

    # Looking at the results

    async def append(self, *events):
        async with self.session() as context:
            await context.log.append_all(events)

    async def envelopes(self):
        async with self.session() as context, aclosing(Reader(context.log, after=0)) as reader:
            return [r async for batch in reader.up_to(await context.log.last_seq()) for r in batch]

    async def events(self, kind):
        return [
            envelope.event
            for envelope in await self.envelopes()
            if isinstance(envelope.event, kind)
        ]

    async def query(self, sql, *args):
        """Rows as dicts. There are none before the loader has made the tables."""
        connection = await database.connect(Secret(self.servers.database_read_url))
        try:
            if not await connection.fetchval("select to_regclass('checkpoint')"):
                return []
            return [dict(row) for row in await connection.fetch(sql, *args)]
        finally:
            await connection.close()

    async def until(self, sql, *args):
        """Waits for the query to give rows."""
        return await eventually(lambda: self.query(sql, *args))

    async def tables(self):
        """Every table's rows, as sorted text."""
        names = await self.query("select tablename from pg_tables where schemaname = 'ari'")
        return {
            name: [row["t"] for row in await self.query(f"select t::text from {name} t order by 1")]
            for name in sorted(row["tablename"] for row in names)
        }

    async def everything_stored(self):
        """The log, the tables and every release of the export, as one text to search."""
        files = [path.read_bytes() for path in self.settings().exports.rglob("*") if path.is_file()]
        messages = [envelope.data for envelope in await self.envelopes()]
        return b"\n".join(files + messages).decode(errors="replace") + str(await self.tables())

    async def assert_a_rebuild_agrees(self, sizes=(1000,)):
        """No service may be running, and the tables must be level with the log."""
        tables, envelopes = await self.tables(), await self.envelopes()
        for size in sizes:
            await self._replay_in_batches(envelopes, size)
            rebuilt = await self.tables()
            changes = {name: {*rows} ^ {*tables.get(name, ())} for name, rows in rebuilt.items()}
            assert rebuilt == tables, {name: rows for name, rows in changes.items() if rows}

    async def _replay_in_batches(self, envelopes, size):
        """Makes the tables anew from these envelopes, `size` to a transaction."""
        await self.servers.wipe_postgres()
        connection, after = await connect_as_writer(self.settings()), 0
        await create_tables(connection, "ari", envelopes[0].event.id, None)
        await expect_undos(connection, envelopes)
        for start in range(0, len(envelopes), size):
            batch = envelopes[start : start + size]
            await batches.commit(connection, envelopes[0].event.id, after, batch)
            after = batch[-1].seq
        await connection.close()

    async def work(self):
        return {row["key"]: row for row in await self.query("select * from work")}

    @property
    def current(self):
        return self.settings().exports / "current"

    def read(self, name):
        return json.loads((self.current / f"{name}.json").read_text())

    def ids(self, section):
        return {entry["id"] for entry in self.read(section)}

    def page(self, section, id):
        [entry] = (entry for entry in self.read(section) if entry["id"] == str(id))
        return self.read(f"{section}/{entry['slug']}")

    def files(self):
        current = self.current.resolve()
        return {
            str(p.relative_to(current)): p.read_bytes() for p in current.rglob("*") if p.is_file()
        }


@asynccontextmanager
async def own_rig():
    """With servers of its own, for use outside pytest."""
    with TemporaryDirectory() as folder, started(Path(folder, "servers")) as servers:
        async with Rig(servers, Path(folder)) as rig:
            yield rig


def _variables(settings):
    return {f"ARI_{name.upper()}": str(value) for name, value in settings.items()}
