import secrets
import subprocess
import sys
from contextlib import aclosing
from datetime import UTC, datetime, timedelta

import pytest

from tests.deploy.cluster import Cluster
from tests.deploy.manifests import program
from tests.deploy.postgres import postgres_at


def cluster_of(overlay, tmp_path):
    if sys.platform != "linux":
        pytest.skip("each pod needs a loopback address of its own, as Linux gives")
    (tmp_path / "cluster").mkdir()
    return aclosing(Cluster(overlay, tmp_path / "cluster"))


@pytest.fixture
async def demo(tmp_path):
    """The demo overlay, with nothing started.

    Its day resets 12 hours from now: in a day's last hour no calls are kept for an override.
    """
    reset = datetime.now(UTC) + timedelta(hours=12)
    async with cluster_of("demo", tmp_path) as cluster:
        cluster.overlay.settings["ari.toml"] += f'domain_reset = "{reset:%H:%M}"\n'
        yield cluster


@pytest.fixture
async def postgres(demo):
    """The demo's, initialised but not started."""
    with postgres_at(demo.address("postgres-0")) as server:
        await server.create(demo.environment("postgres-0"))
        yield server


@pytest.fixture
async def production(tmp_path):
    """The production overlay with its Secrets, and its Postgres and NATS nodes running."""
    async with cluster_of("production", tmp_path) as cluster:
        host, nodes = cluster.address("outside"), cluster.overlay.with_role("server")
        writer, reader = secrets.token_hex(), secrets.token_hex()
        cluster.overlay.secrets |= {
            "database-writer": {"ARI_DATABASE_URL": f"postgresql://ari:{writer}@{host}/ari"},
            "database-reader": {
                "ARI_DATABASE_READ_URL": f"postgresql://ari_reader:{reader}@{host}/ari"
            },
            "nats-tls": certificates(tmp_path, map(cluster.address, nodes)),
        } | {
            # As `openssl rand -hex` may begin one, which nats-server would take for a number.
            f"nats-{user}": {"ARI_NATS_PASSWORD": f"12e4{secrets.token_hex()}"}
            for user in ("services", "operator", "admin")
        }
        with postgres_at(host) as server:
            await cluster.start(*nodes)
            await server.create({"WRITER_PASSWORD": writer, "READER_PASSWORD": reader}, hosted=True)
            await server.start()
            await cluster.until_probes("startup", nodes)
            yield cluster


def certificates(folder, addresses):
    """Made as docs/reference/deployment.md makes them, but for addresses in place of names."""
    new = [program("openssl"), "req", "-x509", "-newkey", "ec", "-noenc"]
    new += ["-pkeyopt", "ec_paramgen_curve:P-256"]
    authority = "-subj /CN=ari-ca -keyout ca.key -out ca.crt -addext keyUsage=critical,keyCertSign"
    server = "-subj /CN=nats -keyout tls.key -out tls.crt -CA ca.crt -CAkey ca.key"
    server += " -addext basicConstraints=CA:FALSE"
    server += " -addext subjectAltName=" + ",".join(f"IP:{address}" for address in addresses)
    for options in (authority, server):
        subprocess.run([*new, *options.split()], cwd=folder, check=True, capture_output=True)
    return {name: (folder / name).read_text() for name in ("ca.crt", "tls.crt", "tls.key")}
