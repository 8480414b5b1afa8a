import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

from ari_common.clock import system_clock
from ari_common.runtime.telemetry import configure_logging
from tests.support import servers as real_servers
from tests.support.rig import Rig
from tests.support.waiting import eventually

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
configure_logging("info")

# The workers already fill the cores, and Polars' idle threads would spin.
os.environ.setdefault("POLARS_MAX_THREADS", "1")

MEMORY = Path("/dev/shm")
SLOW_WITHOUT_SERVERS = ("tests/embedded/", "tests/faults/test_simulation", "tests/pipeline/")


def pytest_collection_modifyitems(items):
    """`make quick` leaves out what starts servers, except for a few tests that are marked."""
    for item in items:
        if "servers" not in item.fixturenames and not item.nodeid.startswith(SLOW_WITHOUT_SERVERS):
            item.add_marker("quick")


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    """In memory if there is room, since each test makes and drops hundreds of their files."""
    is_roomy = MEMORY.is_dir() and shutil.disk_usage(MEMORY).free > 6 * 10**9
    with (
        TemporaryDirectory(dir=MEMORY if is_roomy else tmp_path_factory.getbasetemp()) as home,
        real_servers.started(Path(home)) as started,
    ):
        yield started


@pytest.fixture
async def rig(servers, tmp_path, monkeypatch):
    """ARI on emptied servers. Call `start_sandbox` for a stand-in for Domain."""
    # Pages carry dates, so a test that ran through midnight would find them changed.
    await eventually(lambda: f"{system_clock():%H:%M}" != "23:59", seconds=90)
    monkeypatch.chdir(tmp_path)
    # Our own servers need no authorities, and each HTTP client would take 0.1 s to load them.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    async with Rig(servers, tmp_path) as rig:
        yield rig


@pytest.fixture
def outside_data():
    """Real files that are not ours to ship, kept beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real sample files are not beside this checkout")
    return folder
