"""A durable consumer across restarts and upgrades."""

from contextlib import asynccontextmanager

import pytest
from nats.js.api import AckPolicy, ConsumerConfig, DeliverPolicy

from ari_common.runtime.inbox import Inbox
from tests.support.waiting import eventually

STREAM, NAME = "NUMBERS", "reader"
OLD = ConsumerConfig(
    durable_name=NAME,
    filter_subject="numbers.odd",
    deliver_policy=DeliverPolicy.BY_START_SEQUENCE,
    opt_start_seq=3,
    ack_policy=AckPolicy.NONE,
    inactive_threshold=600,
)


@pytest.fixture
async def client(rig):
    async with rig.session() as context:
        client = context.log.client
        await client.jetstream().add_stream(name=STREAM, subjects=["numbers.>"])
        await publish(client, 1, 2, 3, 4, 5)
        yield client


async def publish(client, *numbers):
    for number in numbers:
        subject = "numbers.odd" if number % 2 else "numbers.even"
        await client.jetstream().publish(subject, b"%d" % number)


@asynccontextmanager
async def opened(client, config):
    inbox = Inbox(client, STREAM, config)
    yield inbox
    await inbox.close()


async def take(inbox, how_many):
    return [int((await eventually(inbox.next, 20)).data) for _ in range(how_many)]


async def run(client, config, how_many):
    async with opened(client, config) as inbox:
        taken = await take(inbox, how_many)
    await client.flush()
    return taken


async def consumer(client):
    return await client.jetstream().consumer_info(STREAM, NAME)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"inactive_threshold": 900}, [7, 9]),
        ({"inactive_threshold": None}, [7, 9]),
        ({"ack_policy": AckPolicy.EXPLICIT}, [7, 9]),
        ({"filter_subject": "numbers.*"}, [6, 7, 8, 9]),
    ],
)
async def test_an_upgrade_applies_its_settings_and_keeps_the_position(client, change, expected):
    assert await run(client, OLD, 2) == [3, 5]
    await publish(client, 6, 7, 8, 9)

    assert await run(client, OLD.evolve(opt_start_seq=1, **change), len(expected)) == expected
    applied = (await consumer(client)).config
    assert {name: getattr(applied, name) for name in change} == change


async def test_an_unused_consumer_from_the_first_release_keeps_its_start(client):
    await client.jetstream().add_consumer(STREAM, OLD)

    assert await run(client, OLD.evolve(opt_start_seq=5, max_waiting=7), 2) == [3, 5]
    assert (await consumer(client)).config.max_waiting == 7


async def test_a_restart_with_the_same_settings_leaves_the_consumer_alone(client):
    await run(client, OLD, 2)
    await publish(client, 6, 7)

    assert await run(client, OLD.evolve(opt_start_seq=1), 1) == [7]
    assert (await consumer(client)).config.opt_start_seq == OLD.opt_start_seq


async def test_an_old_replica_goes_on_under_the_new_settings(client):
    async with opened(client, OLD) as old:
        await take(old, 2)
        async with opened(client, OLD.evolve(filter_subject="numbers.*")) as new:
            assert await new.next() is None
        await old.close()
        await publish(client, 6)

        assert await take(old, 1) == [6]
