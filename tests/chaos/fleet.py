"""The processes of a round: ARI's services and commands."""

import asyncio
import multiprocessing
import os
import tempfile
from pathlib import Path

from tests.chaos import launcher
from tests.support.waiting import eventually

# Forking from a process that has ARI imported makes a restart cost next to nothing.
_FORKS = multiprocessing.get_context("forkserver")
_LOADED_ON_FIRST_USE = ["ari_enricher.providers.openai_api", "ari_permits.portals.session"]
_FORKS.set_forkserver_preload(
    ["ari.commands.running", "ari.health", "ari.main", "pytest", *_LOADED_ON_FIRST_USE]
)


class Fleet:
    """Restarts whatever dies, as a supervisor would. `accidents` are deaths we did not cause."""

    def __init__(self, rig, sabotage):
        self.traps = rig.folder / "traps"
        self.traps.mkdir()
        self.days = _FORKS.RawValue("i", 0)
        self.children = []
        self.accidents = []
        self._rig = rig
        self._sabotage = sabotage

    def start(self, name):
        self.children.append(self._launch(name, ["serve", name], self.traps))

    async def run(self, arguments, killed_at, patience):
        """One command, with traps of its own. Returns its exit code."""
        traps = Path(tempfile.mkdtemp(dir=self.traps))
        if killed_at:
            (traps / f"{killed_at}.SIGKILL").touch()
        child = self._launch(arguments[0], arguments, traps)
        try:
            await eventually(lambda: child.exitcode is not None, patience)
        finally:
            child.kill()
        return child.exitcode

    def _launch(self, name, arguments, traps):
        ours, theirs = _FORKS.Pipe(duplex=False)
        env = {k: v for k, v in os.environ.items() if not k.startswith("ARI_")} | self._rig.env
        child = _FORKS.Process(
            name=name,
            target=launcher.launch,
            args=(arguments, env, theirs, traps, self.days, self._sabotage),
        )
        child.start()
        theirs.close()
        asyncio.get_running_loop().add_reader(ours, self._copy_output, ours, name)
        return child

    def replicas(self, name):
        return [child for child in self.children if child.name == name and child.is_alive()]

    def with_pid(self, pid):
        return next(child for child in reversed(self.children) if child.pid == pid)

    def output(self, name):
        return self._log(name).read_text(errors="replace") if self._log(name).exists() else ""

    def revive_accidents(self):
        for child in self.children[:]:
            if child.exitcode is not None and child.exitcode >= 0:
                self.children.remove(child)
                self.accidents.append(f"{child.name} died: {self.output(child.name)[-1500:]}")
                self.start(child.name)

    def stop(self):
        for child in self.children:
            child.kill()
            child.join()

    def _log(self, name):
        return self._rig.folder / f"{name}.log"

    def _copy_output(self, pipe, name):
        """Through a pipe, which a limit on the size of the child's files does not touch."""
        if data := os.read(pipe.fileno(), 65536):
            with self._log(name).open("ab") as log:
                log.write(data)
        else:
            asyncio.get_running_loop().remove_reader(pipe)
            pipe.close()
