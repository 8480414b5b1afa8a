"""One nats-server or a cluster of them, for tests that take their servers away."""

import asyncio
import json
import subprocess
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

from ari.embedded._programs import find_nats
from ari.embedded._server import _free_port
from ari_common.runtime.log import OLDEST_NATS_FOR_REPLICAS
from tests.support.waiting import eventually


class Brokers:
    """Each syncs every write, as the embedded server and the deployed ones do."""

    def __init__(self, folder, nodes, settings="sync_interval: always"):
        self.nodes = {}
        self._folder = folder
        program = find_nats(print, OLDEST_NATS_FOR_REPLICAS) if nodes > 1 else find_nats(print)
        self._program = program.path
        (folder / "nats.conf").write_text(f"jetstream {{ {settings} }}")
        ports = set()
        while len(ports) < 3 * nodes:
            ports.add(_free_port())
        self._ports = {f"n{n}": (ports.pop(), ports.pop(), ports.pop()) for n in range(nodes)}
        self.urls = {name: f"nats://127.0.0.1:{port}" for name, (port, *_) in self._ports.items()}
        self.url = ",".join(self.urls.values())

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_):
        for node in self.nodes.values():
            node.kill()
            node.wait()

    async def start(self, *names):
        for name in names or self._ports:
            with (self._folder / f"nats-{name}.log").open("a") as log:
                self.nodes[name] = subprocess.Popen(  # noqa: ASYNC220
                    [self._program, *self._flags(name)], stdout=log, stderr=log
                )
        for name in names or self._ports:
            await eventually(lambda name=name: asyncio.to_thread(self._is_healthy, name))

    def _flags(self, name):
        client, monitor, route = self._ports[name]
        flags = ["-c", self._folder / "nats.conf", "-sd", self._folder / name, "-n", name]
        flags += ["-a", "127.0.0.1", "-p", client, "-m", monitor]
        if len(self._ports) > 1:
            routes = ",".join(f"nats://127.0.0.1:{port}" for *_, port in self._ports.values())
            flags += ["--cluster_name", "ari", "--cluster", f"nats://127.0.0.1:{route}"]
            flags += ["--routes", routes]
        return map(str, flags)

    def _is_healthy(self, name):
        url = f"http://127.0.0.1:{self._ports[name][1]}/healthz"
        with suppress(OSError), build_opener(ProxyHandler({})).open(url, timeout=2) as reply:
            return json.load(reply)["status"] == "ok"
        return False
