"""The object store, and servers that are full or behind."""

import asyncio
import random
import signal

import pytest

from ari_common.errors import AriError
from ari_common.model.events.work import RunEnded
from ari_common.runtime import reader
from ari_common.runtime.blobs import Blobs, Damaged
from ari_common.runtime.receipts import last_export_folder, note_export_folder
from ari_common.runtime.service import despite_outages
from ari_processor.backups.archive import Archive
from ari_processor.backups.rewriting import back_up
from tests.support.brokers import Brokers

STREAM = "OBJ_ARI_BLOBS"


@pytest.fixture
async def log(rig):
    async with rig.session() as context:
        yield context.log


async def test_an_object_that_is_being_replaced_is_read_whole(log):
    blobs, versions = Blobs(log), [random.Random(seed).randbytes(600_000) for seed in range(8)]
    await blobs.put("page", versions[0])

    async def replace():
        for version in versions[1:]:
            await blobs.put("page", version)

    replacing = asyncio.create_task(replace())
    while not replacing.done():
        assert await blobs.get("page") in versions
        assert await blobs.names() == ["page"]
    await replacing
    assert (await blobs.get("page"), await blobs.get("other")) == (versions[-1], None)


async def test_a_damaged_object_fails_a_backup_by_name_but_a_receipt_is_only_forgotten(rig, log):
    await Blobs(log).put("page", b"<html>")
    await note_export_folder(log, "export")
    await log.jetstream.purge_stream(STREAM, subject="$O.ARI_BLOBS.C.>")

    with pytest.raises(Damaged, match="lost part of the object page"):
        await back_up(log, rig.folder / "b.zip", print)
    assert not (rig.folder / "b.zip").exists()
    assert await last_export_folder(log) is None


async def test_the_log_ends_at_its_last_event_though_a_later_sequence_was_used_up(rig, log):
    event = RunEnded(at=rig.clock(), run="r", status="error")
    await log.jetstream.delete_msg("ARI", await log.append(event))

    assert [await log.last_seq(), await log.last_seq()] == [1, 1]
    assert await log.append(event) == await log.last_seq() == 3


async def test_a_reader_that_is_not_given_the_whole_log_says_so(log, monkeypatch):
    reading = reader.Reader(log, after=0)
    [batch async for batch in reading.up_to(1)]
    monkeypatch.setattr(reader, "PATIENCE_SECONDS", 0.5)
    monkeypatch.setattr(reader, "_SILENCE_SECONDS", 0.1)

    with pytest.raises(reader.Behind, match="has 2 events, but NATS gives only 1"):
        [batch async for batch in reading.up_to(2)]


async def test_a_backup_fails_if_it_is_served_a_log_with_a_hole(rig, log, monkeypatch):
    event, read = RunEnded(at=rig.clock(), run="r", status="error"), reader.Reader.read
    erased, lost, _ = [await log.append(event) for _ in range(3)]
    await log.jetstream.delete_msg("ARI", erased)

    async def with_a_hole(self, wait):
        return [envelope for envelope in await read(self, wait) if envelope.seq != lost]

    monkeypatch.setattr(reader.Reader, "read", with_a_hole)

    with pytest.raises(AriError, match="lacks 1 event that its leader has"):
        await back_up(log, rig.folder / "b.zip", print)


async def test_a_backup_is_whole_while_a_node_of_the_cluster_is_behind(rig):
    objects = {f"page-{number}": b"<html>%d" % number for number in range(10)}
    async with Brokers(rig.folder, 3) as cluster:
        rig.set(nats_url=cluster.url, nats_replicas=3)
        async with rig.session() as context:
            await Blobs(context.log).put("page-0", b"old")
            infos = [await context.log.jetstream.stream_info(name) for name in ("ARI", STREAM)]
        leaders = [info.cluster.leader for info in infos]
        async with rig.session(nats_url=cluster.urls[leaders[0]]) as context:
            behind = next(node for name, node in cluster.nodes.items() if name not in leaders)
            behind.send_signal(signal.SIGSTOP)
            for name, data in objects.items():
                await Blobs(context.log).put(name, data)

            await back_up(context.log, rig.folder / "b.zip", print)

    assert dict(Archive(rig.folder / "b.zip").blobs()) == objects


async def test_a_server_at_its_limit_is_not_taken_for_an_outage_and_can_be_backed_up(rig):
    event = RunEnded(at=rig.clock(), run="x" * 300_000, status="error")

    async def fill():
        while True:
            await context.log.append(event)

    async with Brokers(rig.folder, 1, "max_file_store: 1MB") as server:
        rig.set(nats_url=server.url)
        async with rig.session() as context:
            with pytest.raises(AriError, match=r"because it is full.*max_file_store"):
                await despite_outages("Filling", fill, patience=60)
            events = await context.log.last_seq()

        await rig.cli("backup", "b.zip", "--force")

    assert Archive(rig.folder / "b.zip").manifest.events == events > 1
