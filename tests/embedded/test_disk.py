"""What nats-server has acknowledged is on disk, and only the disk limits it."""

import resource
import shutil
import sys

import nats
import pytest
from nats.js.errors import APIError

from ari import embedded
from tests.embedded.helpers import use
from tests.support.rig import BONDI
from tests.support.waiting import eventually


async def test_each_write_is_synced_and_the_whole_disk_may_be_used(tmp_path):
    with use("nats", tmp_path) as url:
        async with await nats.connect(url) as client:
            whole = shutil.disk_usage(tmp_path).total
            stream = await client.jetstream().add_stream(name="ALL", max_bytes=whole)

    assert stream.config.max_bytes == whole
    assert "sync_interval: always" in (tmp_path / "nats/server.conf").read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_ari_goes_on_by_itself_after_a_write_has_failed(rig):
    del rig.env["ARI_NATS_URL"]
    home = rig.settings().home
    async with rig.session() as context:
        stuck = embedded.pid(home, "nats")
        resource.prlimit(stuck, resource.RLIMIT_FSIZE, (100_000, 100_000))
        # 2.10 answers with an error, and later servers fall silent.
        with pytest.raises((APIError, TimeoutError)):
            await context.log.jetstream.publish("ari.events.big", bytes(200_000), timeout=0.5)
        await eventually(lambda: embedded.pid(home, "nats") not in (stuck, None))

        assert len(await rig.envelopes()) == await context.log.last_seq() == 1
        await rig.list_suburbs(BONDI)
        assert len(await rig.envelopes()) == 2
