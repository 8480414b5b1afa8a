"""Runs `ari`, and sends it a signal just after a chosen function returns."""

import asyncio
import functools
import inspect
import os
import pkgutil
import signal
import sys

from ari.main import main


async def start(rig, function, *args, by=signal.SIGKILL):
    inherited = {name: text for name, text in os.environ.items() if not name.startswith("ARI_")}
    return await asyncio.create_subprocess_exec(
        *(sys.executable, __file__, by.name, function, *map(str, args)),
        env=inherited | rig.env,
        cwd=rig.folder,
        stdin=asyncio.subprocess.DEVNULL,
    )


async def kill_after(rig, function, *args):
    assert await (await start(rig, function, *args)).wait() == -signal.SIGKILL


def _trapped(function, number):
    @functools.cache
    def spring():
        os.kill(os.getpid(), number)

    def plain(*args, **kwargs):
        return [function(*args, **kwargs), spring()][0]

    async def awaited(*args, **kwargs):
        return [await function(*args, **kwargs), spring()][0]

    return awaited if inspect.iscoroutinefunction(function) else plain


if __name__ == "__main__":
    parent, _, name = sys.argv.pop(2).rpartition(".")
    owner = pkgutil.resolve_name(parent)
    setattr(owner, name, _trapped(getattr(owner, name), signal.Signals[sys.argv.pop(1)]))
    main()
