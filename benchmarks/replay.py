"""A rebuild, beside a FastStream consumer with the same projections, and beside the SQL alone."""

import asyncio
import gc
from contextlib import aclosing
from typing import Any

import msgspec
from faststream.nats import JStream, NatsBroker, NatsMessage, PullSub
from nats.js.api import ConsumerConfig, DeliverPolicy

from ari_common.model.events import ALL_SUBJECTS
from ari_common.model.events.decoding import decode
from ari_common.runtime.broker import LOG_STREAM
from ari_common.runtime.database import SCHEMA, Connection
from ari_common.runtime.reader import Reader
from ari_common.runtime.service import Context
from ari_loader import batches
from ari_loader.rebuild import connect_as_writer, create_tables, rebuild
from benchmarks.measuring import median_of, report, seconds_of
from benchmarks.scale import load_nation
from tests.support.rig import own_rig

SUBURBS = 2000


async def empty_tables(context: Context) -> Connection:
    connection = await connect_as_writer(context.settings)
    await create_tables(connection, SCHEMA, context.log.id, None)
    return connection


async def with_faststream(context: Context, last_seq: int) -> float:
    connection, done, after = await empty_tables(context), asyncio.Event(), 0
    broker = NatsBroker(context.settings.nats_url.reveal(), logger=None)

    async def leave_undecoded(_: Any) -> None:
        return None

    @broker.subscriber(
        ALL_SUBJECTS,
        stream=JStream(LOG_STREAM, declare=False),
        pull_sub=PullSub(batch_size=1000, batch=True, timeout=0.2),
        config=ConsumerConfig(ack_wait=600, max_ack_pending=-1),
        deliver_policy=DeliverPolicy.ALL,
        decoder=leave_undecoded,
    )
    async def project(message: NatsMessage) -> None:
        nonlocal after
        batch = [
            decode(raw.metadata.sequence.stream, raw.subject, raw.data)
            for raw in message.raw_message
        ]
        await batches.commit(connection, context.log.id, after, batch)
        if (after := batch[-1].seq) == last_seq:
            done.set()

    await broker.start()
    seconds = await seconds_of(asyncio.wait_for(done.wait(), 120))
    await broker.stop()
    await connection.close()
    return seconds


class Recorder:
    """Stands in for a connection, and keeps each statement with its rows already made."""

    def __init__(self, connection: Connection) -> None:
        self.statements: list[tuple[str, list[Any], dict[str, Any]]] = []
        self.transaction = connection.transaction
        self._connection = connection

    def __getattr__(self, method: str) -> Any:
        async def recorded(query: str, *args: Any, **options: Any) -> Any:
            is_json = "jsonb_populate_recordset" in query
            ready = [msgspec.Raw(msgspec.json.encode(arg)) if is_json else arg for arg in args]
            options = {name: list(value) for name, value in options.items()}
            self.statements.append((method, [query, *ready], options))
            return await getattr(self._connection, method)(query, *args, **options)

        return recorded


async def recording(context: Context, last_seq: int) -> Recorder:
    connection, after = await empty_tables(context), 0
    recorder = Recorder(connection)
    async with aclosing(Reader(context.log, after=0)) as reader:
        async for batch in reader.up_to(last_seq):
            await batches.commit(recorder, context.log.id, after, batch)
            after = reader.position
    await connection.close()
    return recorder


async def sql_alone(context: Context, recorder: Recorder) -> float:
    connection = await empty_tables(context)

    async def execute() -> None:
        for method, args, options in recorder.statements:
            await getattr(connection, method)(*args, **options)

    seconds = await seconds_of(execute())
    await connection.close()
    return seconds


async def main() -> None:
    async with own_rig() as rig:
        await load_nation(rig, SUBURBS)
        async with rig.session() as context:
            last_seq = await context.log.last_seq()
            recorder = await recording(context, last_seq)
            gc.freeze()  # Or the collector would go through the recording again and again.
            ours = await median_of(lambda: seconds_of(rebuild(context.log, context.settings)))
            theirs = await median_of(lambda: with_faststream(context, last_seq))
            floor = await median_of(lambda: sql_alone(context, recorder))
    report("Rebuild, every table", last_seq / ours, "events a second")
    report("Rebuild against FastStream", theirs / ours, "times its rate", least=2)
    report("Rebuild against its SQL alone", 100 * floor / ours, "% of its rate", least=70)
