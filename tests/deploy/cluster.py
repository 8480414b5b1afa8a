"""Runs an overlay's containers as local processes, with their own commands, variables and files.

Only places change. Each pod gets a loopback address of its own, which stands for 0.0.0.0 and for
its names in DNS, and each volume becomes a folder.
"""

import asyncio
import json
import os
import re
import secrets
import sys
from contextlib import suppress
from pathlib import Path

import aiohttp
import nats

from ari.embedded._programs import find_nats
from ari_common.runtime.log import OLDEST_NATS_FOR_REPLICAS
from tests.deploy.manifests import Overlay, expanded
from tests.support.waiting import eventually


class Cluster:
    def __init__(self, overlay, folder):
        self.overlay = Overlay(overlay)
        self.folder = folder
        self.processes = {}
        # Not seeded: test runs that share a machine must not share addresses.
        self._network = f"127.{1 + secrets.randbelow(250)}.{secrets.randbelow(250)}"
        self._nats = find_nats(print, OLDEST_NATS_FOR_REPLICAS)

    async def aclose(self):
        for name in list(self.processes):
            await self.kill(name)
            print(f"--- {name}\n{self.output(name)[-2000:]}")

    def address(self, pod):
        """Of a pod, or of the one server that is outside the cluster."""
        return f"{self._network}.{1 + [*self.overlay.pods, 'outside'].index(pod)}"

    def volume(self, claim):
        return self.folder / "claims" / claim

    def environment(self, pod):
        return self._variables(pod, self._container(pod))

    # Processes

    async def start(self, *pods):
        for pod in pods:
            await self.start_container(pod, self._container(pod)["name"])

    async def start_container(self, pod, name):
        """A pod's first process goes by the pod's name, and a sidecar by its own."""
        container = self._container(pod, name)
        variables = self.overlay.environment(pod, container)
        command = [
            self._local(expanded(w, variables), pod, container) for w in container["command"]
        ]
        key = pod if container is self._container(pod) else name
        with (self.folder / f"{key}.log").open("a") as log:
            self.processes[key] = await self._spawn(pod, container, command, log, log)

    async def kill(self, name):
        process = self.processes.pop(name)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, 9)
        await process.wait()

    async def terminate(self, pod):
        """As the kubelet does. Gives the exit code, or fails if the grace period runs out."""
        self.processes[pod].terminate()
        return await self.ended(
            pod, self.overlay.pods[pod]["spec"]["terminationGracePeriodSeconds"]
        )

    async def ended(self, pod, seconds=120):
        return await asyncio.wait_for(self.processes[pod].wait(), seconds)

    def output(self, name):
        return (self.folder / f"{name}.log").read_text()

    async def exec(self, pod, *args, code=0):
        """`kubectl exec POD -- ari ARGS --json`. Gives the JSON, or the error if one is due."""
        container, pipe = self._container(pod), asyncio.subprocess.PIPE
        command = ["ari", *(self._local(str(arg), pod, container) for arg in args), "--json"]
        process = await self._spawn(pod, container, command, pipe, pipe)
        try:
            out, err = await process.communicate()
        finally:
            with suppress(ProcessLookupError):
                process.kill()
        assert process.returncode == code, err.decode()
        return err.decode() if code else json.loads(out)

    # Connections

    async def get(self, pod, port, path):
        """The status and body, or None twice if nothing listens on the pod's port of that name."""
        [number] = (
            declared["containerPort"]
            for container in self.overlay.containers(pod).values()
            for declared in container.get("ports", [])
            if declared["name"] == port
        )
        with suppress(aiohttp.ClientConnectionError):
            async with aiohttp.request(
                "GET", f"http://{self.address(pod)}:{number}{path}"
            ) as reply:
                return reply.status, await reply.read()
        return None, None

    async def probe(self, kind, pod):
        assert self.processes[pod].returncode is None, self.output(pod)
        request = self._container(pod)[f"{kind}Probe"]["httpGet"]
        return (await self.get(pod, request["port"], request["path"]))[0]

    async def until_probes(self, kind, pods, status=200):
        async def wait(pod):
            async def as_expected():
                return await self.probe(kind, pod) == status or await asyncio.sleep(0.2)

            await eventually(as_expected, 120)

        await asyncio.gather(*map(wait, pods))

    async def connect_as(self, pod, **options):
        """To NATS, with the credentials that the pod holds."""
        variables = self.environment(pod)
        return await nats.connect(
            variables["ARI_NATS_URL"].split(","),
            user=variables["ARI_NATS_USER"],
            inbox_prefix=f"_INBOX_{variables['ARI_NATS_USER']}",
            **{"password": variables["ARI_NATS_PASSWORD"], **options},
        )

    # From a container to a process

    def _container(self, pod, name=None):
        containers = self.overlay.containers(pod)
        return containers[name or ("ari" if "ari" in containers else next(iter(containers)))]

    async def _spawn(self, pod, container, command, stdout, stderr):
        folders = self._mounts(pod, container)
        self._fill(pod, container, folders)
        path = [Path(sys.executable).parent, self._nats.path.parent, os.environ["PATH"]]
        return await asyncio.create_subprocess_exec(
            *command,
            env={"PATH": os.pathsep.join(map(str, path))} | self._variables(pod, container),
            cwd=folders.get(container.get("workingDir"), self.folder),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )

    def _variables(self, pod, container):
        variables = self.overlay.environment(pod, container)
        return {name: self._local(text, pod, container) for name, text in variables.items()}

    def _volumes(self, pod, container):
        volumes = {
            volume["name"]: volume for volume in self.overlay.pods[pod]["spec"].get("volumes", [])
        }
        return {
            mount["mountPath"]: volumes.get(mount["name"], {"name": mount["name"]})
            for mount in container.get("volumeMounts", [])
        }

    def _mounts(self, pod, container):
        return {
            path: self.volume(claim["claimName"])
            if (claim := volume.get("persistentVolumeClaim"))
            else self.folder / pod / volume["name"]
            for path, volume in self._volumes(pod, container).items()
        }

    def _fill(self, pod, container, folders):
        for path, volume in self._volumes(pod, container).items():
            if not folders[path].exists():
                folders[path].mkdir(parents=True)
                for name, text in self.overlay.files(volume).items():
                    text = text if "secret" in volume else self._local(text, pod, container)
                    (folders[path] / name).write_text(self._for_these_programs(name, text))

    def _for_these_programs(self, name, text):
        if name == "nginx.conf" and os.geteuid() == 0:
            return f"user root;\n{text}"  # Or its workers would give up the right to our folders.
        return text

    def _local(self, text, pod, container):
        def address(found):
            return f"{self.address(self.overlay.hosts()[found[1]])}:{found[2]}"

        text = re.sub(r"(?:(?<=://)|(?<=@))([a-z][\w.-]*):(\d+)\b(?![^/,\s]*@)", address, text)
        folders = self._mounts(pod, container)
        text = re.sub(
            r"(?<![\w/])/[\w/.-]+",
            lambda found: _mounted(Path(found[0]), folders) or found[0],
            text,
        )
        return text.replace("0.0.0.0", self.address(pod))


def _mounted(path, folders):
    for mount, folder in folders.items():
        if path.is_relative_to(mount):
            return str(folder / path.relative_to(mount))
    return None
