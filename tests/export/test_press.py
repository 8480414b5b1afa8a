"""The second process of a large export."""

import asyncio
import multiprocessing
import sys
from contextlib import aclosing

import psutil
import pytest

from ari_common.errors import AriError
from ari_exporter import press
from ari_exporter.second_process import SecondProcess
from tests.export.helpers import corrected, from_scratch, generated
from tests.support.waiting import eventually

HOLD_THE_PRESS = """
import asyncio, multiprocessing
from ari_exporter.second_process import SecondProcess

async def hold():
    length = SecondProcess(len)
    await length("ready")
    print(multiprocessing.active_children()[0].pid, flush=True)
    await asyncio.Event().wait()

asyncio.run(hold())
"""


async def test_it_gives_the_same_bytes_and_its_death_leaves_the_last_export(rig, monkeypatch):
    await rig.start_sandbox()
    await rig.run(depth="sales")
    agent = rig.agencies()[0].agents[0]
    await rig.append(generated(rig, "agent", agent.id))
    await rig.export()
    alone, each = rig.files(), press.Pressing.each

    monkeypatch.setattr(press, "PAGES_WORTH_A_PROCESS", 0)
    assert await from_scratch(rig) == alone
    assert not multiprocessing.active_children()

    def each_after_a_kill(pressing, batches):
        [process] = multiprocessing.active_children()
        process.kill()
        return each(pressing, batches)

    monkeypatch.setattr(press.Pressing, "each", each_after_a_kill)
    await rig.append(corrected(rig, agent, last_name="Unpublished"))
    with pytest.raises(AriError, match="second process was killed"):
        await rig.export()
    assert rig.files() == alone


async def test_its_errors_are_raised_and_its_death_interrupts_a_long_argument():
    async with aclosing(SecondProcess(int)) as number:
        assert await asyncio.gather(number("1"), number("2")) == [1, 2]
        with pytest.raises(ValueError, match="many"):
            await number("many")
        [process] = multiprocessing.active_children()
        psutil.Process(process.pid).suspend()
        asyncio.get_running_loop().call_later(0.1, process.kill)

        with pytest.raises(AriError, match="was killed"):
            await number("1" * 10_000_000)


async def test_it_does_not_outlive_an_exporter_that_is_killed():
    exporter = await asyncio.create_subprocess_exec(
        sys.executable, "-c", HOLD_THE_PRESS, stdout=asyncio.subprocess.PIPE
    )
    try:
        second = psutil.Process(int(await exporter.stdout.readline()))
    finally:
        exporter.kill()

    def has_ended():
        try:
            return second.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert await eventually(has_ended)
    await exporter.communicate()
