"""The production overlay: three NATS nodes over TLS, and a Postgres that lends no superuser."""

import asyncio
import os
import ssl
from contextlib import suppress

import nats.errors
import pytest

from ari_common.runtime.blobs import Blobs
from tests.support.rig import BONDI, MANLY
from tests.support.waiting import eventually

STREAMS = ("ARI", "ARI_COMMANDS", "OBJ_ARI_BLOBS")


@pytest.mark.timeout(400)
async def test_an_embedded_home_moves_into_the_cluster_and_outlives_a_node(rig, production):
    await rig.start_sandbox([BONDI, MANLY])
    await rig.run(most_calls=7)
    async with rig.session() as context:
        await Blobs(context.log).put("page", b"<html>")
    backups = production.volume("backups")
    backups.mkdir(parents=True)
    await rig.cli("backup", backups / "home.zip")
    take_settings(production, rig)

    restored = await production.exec("admin", "restore", "/backups/home.zip", "--yes")

    assert restored["budgets"]["domain"]["spent"] == 7
    assert restored["budgets"]["domain"]["pause"]["cause"] == "waiting"
    assert await replicas(production) == {"ARI": 3, "ARI_COMMANDS": 3, "OBJ_ARI_BLOBS": 3}
    services = ["loader", "exporter", "quota", "discovery", "processor"]
    await production.start(*services)
    await production.until_probes("readiness", services)
    current = production.volume("export") / "current"
    await eventually(current.exists)
    assert files(current) == rig.files()
    assert len(rig.urls) == 7

    node = await leader(production)
    await production.kill(node)
    await eventually(lambda: has_leaders(production), 120)
    await production.until_probes("readiness", services)
    await production.exec("operator", "resume", "domain")
    await eventually(lambda: len(list(current.glob("agents/*.json"))) == 18, 120)

    assert len(rig.urls) == len(set(rig.urls)) == 10
    assert (await production.exec("operator", "status"))["budgets"]["domain"]["spent"] == 10

    await production.start(node)
    await production.until_probes("startup", [node])
    await the_jobs_run(production, backups)


async def the_jobs_run(production, backups):
    old = backups / "ari-2020-01-01.zip"
    old.touch()
    os.utime(old, (0, 0))
    jobs = production.overlay.with_role("job")

    await production.start(*jobs)

    assert await asyncio.gather(*map(production.ended, jobs)) == [0, 0, 0]
    [new] = backups.glob("ari-*.zip")
    assert new != old


def take_settings(production, rig):
    """What the move's owner does: the home's settings go to ari.toml, and its key to a Secret."""
    names = ("domain_api_url", "domain_reset", "depth")
    production.overlay.settings["ari.toml"] = "".join(
        f'{name} = "{rig.env[f"ARI_{name.upper()}"]}"\n' for name in names
    )
    production.overlay.secrets["domain"] = {"ARI_DOMAIN_API_KEY": rig.sandbox.api_key}


def files(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


async def streams(production):
    tls = ssl.create_default_context(cadata=production.overlay.secrets["nats-tls"]["ca.crt"])
    client = await production.connect_as("admin", tls=tls)
    try:
        jetstream = client.jetstream(timeout=2)
        return {name: await jetstream.stream_info(name) for name in STREAMS}
    finally:
        await client.close()


async def replicas(production):
    return {
        name: 1 + len(info.cluster.replicas) for name, info in (await streams(production)).items()
    }


async def leader(production):
    return (await streams(production))["ARI"].cluster.leader


async def has_leaders(production):
    with suppress(nats.errors.Error):
        found = await streams(production)
        return all(info.cluster.leader in production.processes for info in found.values())
