import asyncio
from contextlib import aclosing

import pytest

from ari_common.model.events import subject_of
from ari_common.model.events.directory import AgentErased, AgentFetched
from ari_common.model.events.work import RunEnded, TokenLapsed
from ari_common.model.profiles import AgentProfile
from ari_common.runtime.log import Conflict, TooLarge
from ari_common.runtime.reader import Reader
from ari_common.runtime.tracing import span, trace_id


@pytest.fixture
async def log(rig):
    async with rig.session() as context:
        yield context.log


def lapse(rig, token=1):
    return TokenLapsed(at=rig.clock(), key="agency:1", budget="domain", token=token)


def ended(rig, reason=None):
    return RunEnded(at=rig.clock(), run="r", status="error", reason=reason)


async def test_of_many_rivals_exactly_one_appends(rig, log):
    rivals = (log.append_if(lapse(rig, token), after=0) for token in range(20))

    results = await asyncio.gather(*rivals, return_exceptions=True)

    assert sum(isinstance(result, Conflict) for result in results) == 19


async def test_an_append_whose_acknowledgement_is_lost_is_known_as_our_own(rig, log, monkeypatch):
    publish = log.jetstream.publish

    async def lose_the_acknowledgement(*args, **kwargs):
        monkeypatch.setattr(log.jetstream, "publish", publish)
        await publish(*args, **kwargs)
        raise TimeoutError

    monkeypatch.setattr(log.jetstream, "publish", lose_the_acknowledgement)

    assert await log.append_if(lapse(rig), after=0) == await log.last_seq() == 2


async def test_a_subject_takes_nothing_after_its_tombstone(rig, log):
    tombstone = AgentErased(at=rig.clock(), agent="7")
    await log.append(tombstone)

    await log.append(AgentFetched(at=rig.clock(), agent="7", token=9, profile=AgentProfile("Jo")))

    assert (await log.last(tombstone.subject)).event == tombstone


async def test_in_bulk_too_a_subject_takes_nothing_after_its_tombstone(rig, log):
    def fetched(*ids):
        return [
            AgentFetched(at=rig.clock(), agent=id, token=9, profile=AgentProfile()) for id in ids
        ]

    await log.append_in_bulk(fetched("1", "2", "3"))
    await log.append(AgentErased(at=rig.clock(), agent="7"))
    await log.append_in_bulk(fetched("4", "7", "1", "5"))
    await log.append_in_bulk(fetched("6", "7"))

    assert sorted(event.agent for event in await rig.events(AgentFetched)) == [*"1123456"]


async def test_an_event_that_is_too_large_is_refused_and_the_connection_lives(rig, log):
    with pytest.raises(TooLarge):
        await log.append(ended(rig, "x" * 1_048_500))

    assert await log.append(ended(rig)) == 2


async def test_the_reader_gives_every_event_once_across_batches_and_a_lost_consumer(rig, log):
    await log.append_all([ended(rig, "x" * size) for size in [900_000] * 6 + [1] * 50])
    seen = []

    async with aclosing(Reader(log, after=0, batch=8)) as reader:
        async for batch in reader.up_to(57):
            if not seen:
                [consumer] = await log.jetstream.consumers_info("ARI")
                await log.jetstream.delete_consumer("ARI", consumer.name)
            seen += [envelope.seq for envelope in batch]

    assert seen == list(range(1, 58))


async def test_a_reader_keeps_its_consumer_from_one_full_batch_to_the_next(rig, log):
    await log.append_all([ended(rig)] * 20)
    consumers = set()

    async with aclosing(Reader(log, after=0, batch=4)) as reader:
        async for _ in reader.up_to(21):
            consumers |= {consumer.name for consumer in await log.jetstream.consumers_info("ARI")}

    assert len(consumers) == 1


async def test_a_reader_with_nothing_to_read_keeps_its_one_request(rig, log):
    async with aclosing(Reader(log, after=1)) as reader:
        assert await reader.read(3.5) == []
        [before] = await log.jetstream.consumers_info("ARI")
        await log.append(ended(rig))

        assert [envelope.seq for envelope in await reader.read(5)] == [2]
        [after] = await log.jetstream.consumers_info("ARI")

    assert (after.name, before.num_waiting, after.num_waiting) == (before.name, 1, 1)


async def test_an_event_carries_its_trace(rig, log):
    with span("test"):
        await log.append(ended(rig))
        expected = trace_id()

    assert (await rig.envelopes())[-1].trace.startswith(f"00-{expected}-")


def test_outside_text_adds_no_level_or_wildcard_to_a_subject():
    subjects = [subject_of("work", text) for text in ("a.b", "a b", "a*b", "a>b", "aéb", "a%2e;b")]

    assert len(set(subjects)) == 6
    assert all(s.count(".") == 3 and s.isascii() and not set(s) & set(" *>") for s in subjects)
