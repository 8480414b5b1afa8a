"""The shipped NATS configuration and SQL, on real servers."""

import asyncpg
import nats.errors
import pytest

from ari_common.model.events.decoding import decode
from ari_common.runtime import broker
from ari_common.runtime.blobs import Blobs
from ari_common.runtime.log import Log
from ari_common.runtime.settings.loading import load_settings
from ari_permits import pacing
from tests.support.waiting import eventually


async def refusals(cluster, pod, *, publish=(), subscribe=()):
    """Tries each subject with the pod's credentials, and gives those that the server refused."""
    complaints = []

    async def note(error):
        complaints.append(str(error))

    client = await cluster.connect_as(pod, error_cb=note)
    for subject in subscribe:
        await client.subscribe(subject)
    for subject in publish:
        await client.publish(subject, b"{}")
    # The server answers in order, so its refusal of this comes after any other.
    await client.publish("last")
    await eventually(lambda: any('"last"' in complaint for complaint in complaints))
    await client.close()
    return {s for s in [*publish, *subscribe] if f'"{s.lower()}"' in "".join(complaints).lower()}


async def test_each_nats_user_can_do_its_own_job_and_no_more(demo):
    await demo.start("nats-0")
    await demo.until_probes("startup", ["nats-0"])
    admin = await demo.connect_as("admin")
    streams = admin.jetstream()
    await streams.add_stream(name="ARI", subjects=["ari.events.>"])
    await streams.add_stream(name="ARI_COMMANDS", subjects=["ari.commands.>"])
    destructive = {
        f"$JS.API.STREAM.{action}.{stream}"
        for action in ("DELETE", "PURGE", "UPDATE", "RESTORE")
        for stream in ("ARI", "ARI_COMMANDS")
    }
    of_services = {
        *(f"ari.events.{name}" for name in ("agent.1", "listings", "undos", "sales")),
        "$JS.API.STREAM.MSG.GET.ARI",
        "$JS.API.CONSUMER.CREATE.ARI",
    }
    of_services |= {"$JS.API.STREAM.MSG.DELETE.ARI", "$O.ARI_BLOBS.M.name"}
    orders = {f"ari.commands.{name}" for name in ("pause", "undo", "believe", "disbelieve")}
    everything = {*orders, *of_services, *destructive}
    overheard = {">", "ari.events.>", "_INBOX_admin.>"}

    assert await refusals(demo, "operator", publish=everything) == of_services | destructive
    assert await refusals(demo, "quota", publish=everything) == destructive
    for pod, other in [("operator", "_INBOX_services.>"), ("quota", "_INBOX_operator.>")]:
        assert await refusals(demo, pod, subscribe={*overheard, other}) == {*overheard, other}
    assert (await streams.stream_info("ARI")).state.messages == 4
    assert (await streams.stream_info("ARI_COMMANDS")).state.messages == 2 * len(orders)
    assert await streams.delete_stream("ARI")
    await admin.close()
    with pytest.raises(nats.errors.Error, match="Authorization"):
        await demo.connect_as("admin", password="demo-operator", allow_reconnect=False)


async def test_a_service_may_use_the_object_store_and_the_portals_bucket(demo):
    await demo.start("nats-0")
    await demo.until_probes("startup", ["nats-0"])

    async with broker.connect(load_settings(demo.environment("permits")), wait=60) as client:
        blobs, turns = Blobs(Log(client, decode)), await pacing.open_store(Log(client, decode))
        await blobs.put("page", b"old")
        await blobs.put("page", b"new")
        await turns.update("portal", b"now", 0)

        assert (await blobs.names(), await blobs.get("page")) == (["page"], b"new")
        assert (await turns.get("portal")).value == b"now"
        assert not client.refused.is_set()


async def test_the_reading_role_reads_every_table_and_can_write_nothing(demo, postgres):
    await postgres.start()
    await demo.start("nats-0")
    await demo.until_probes("startup", ["nats-0"])
    await demo.exec("loader", "rebuild")
    # Not ARI's own connection, which would ask for read-only transactions by itself.
    reader = await asyncpg.connect(demo.environment("operator")["ARI_DATABASE_READ_URL"])
    tables = await reader.fetch("select tablename from pg_tables where schemaname = 'ari'")
    forbidden = [
        *(f"delete from ari.{table}" for (table,) in tables),
        "insert into ari.checkpoint default values",
        "update ari.checkpoint set seq = 0",
        "truncate ari.agents",
        "drop schema ari cascade",
        "create schema mine",
        *(f"create table {schema}.mine ()" for schema in ("ari", "public", "pg_temp")),
        "set role ari",
    ]

    for (table,) in tables:
        await reader.fetch(f"select * from ari.{table}")
    for statement in forbidden:
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            await reader.execute(statement)
    assert await reader.fetchval("select seq from ari.checkpoint") > 0
    await reader.close()
