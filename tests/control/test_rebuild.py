"""G6: readers see the old or the new, and never half."""

import asyncio
import json

import asyncpg

from ari_common.model.commands.core import Correct
from ari_loader.rebuild import rebuild
from tests.support.rig import BONDI, MANLY, RYDE
from tests.support.waiting import eventually


async def test_rebuilding_during_a_harvest_never_shows_a_reader_less(rig):
    await rig.start_sandbox([BONDI, MANLY, RYDE], agencies=8)
    counts, rebuilt = [0], asyncio.Event()

    async with rig.up() as context:
        await rig.until("select from published_agents")

        async def read():
            while not (rebuilt.is_set() and counts[-1] == 72):
                async with context.database.snapshot() as connection:
                    counts.append(
                        await connection.fetchval("select count(*) from published_agents")
                    )

        async with asyncio.TaskGroup() as tasks:
            reader = tasks.create_task(read())
            for _ in range(3):
                await rebuild(context.log, context.settings)
            rebuilt.set()
            await eventually(reader.done)
        await eventually(lambda: rig.current.exists() and len(rig.ids("agents")) == 72)

    assert counts == sorted(counts)
    assert len(set(rig.urls)) == len(rig.urls)


async def test_a_changed_projection_version_rebuilds_by_itself(rig):
    await rig.start_sandbox()
    await rig.run()
    connection = await asyncpg.connect(rig.servers.database_url)
    await connection.execute("update ari.checkpoint set version = 'old'; delete from ari.agents")
    await connection.close()

    result = await rig.run()

    assert (result.calls, result.status.published["agents"]) == (0, 9)


async def test_a_reader_of_the_files_sees_one_whole_export(rig):
    await rig.start_sandbox()
    await rig.run()
    agent, seen, done = rig.agencies()[0].agents[0], set(), False

    def read():
        while not done:
            release = rig.current.resolve()
            for entry in json.loads((release / "agents.json").read_text()):
                page = json.loads((release / "agents" / f"{entry['slug']}.json").read_text())
                assert page["name"] == entry["name"]
            seen.add(release)

    reader = asyncio.create_task(asyncio.to_thread(read))
    for name in ("One", "Two", "Three"):
        await rig.order(Correct(agent=agent.id, fields={"last_name": name}))
        await rig.export()
        await eventually(lambda: rig.current.resolve() in seen or reader.done())
    done = True
    await reader

    assert len(seen) == 4
