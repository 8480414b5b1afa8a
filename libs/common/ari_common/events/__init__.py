"""Every event of the log, and its encoding."""

import operator
from collections.abc import Iterator
from functools import reduce

import msgspec

from ari_common.events import alerts, answers, content, directory, permits, work
from ari_common.events.base import Event

# The modules are imported so that their events are known.
__all__ = [
    "EVENT_TYPES",
    "Event",
    "Record",
    "alerts",
    "answers",
    "content",
    "decode",
    "directory",
    "encode",
    "permits",
    "work",
]


def _leaves(family: type[Event]) -> Iterator[type[Event]]:
    for member in family.__subclasses__():
        yield from _leaves(member) if member.__subclasses__() else [member]


EVENT_TYPES = tuple(_leaves(Event))

encode = msgspec.json.Encoder().encode
_decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(reduce(operator.or_, EVENT_TYPES))


class Record(msgspec.Struct, frozen=True):
    """A message of the log. One that cannot be read has a `problem` in place of its event."""

    seq: int
    subject: str
    event: Event | None
    trace: str | None = None
    problem: str | None = None
    data: bytes = b""


def decode(seq: int, subject: str, data: bytes, trace: str | None = None) -> Record:
    try:
        event = _decoder.decode(data)
    except (ValueError, RecursionError) as error:
        return Record(seq, subject, None, trace, f"not an event: {error}", data)
    if event.at.tzinfo is None:
        return Record(seq, subject, None, trace, "its time has no zone", data)
    return Record(seq, subject, event, trace, None, data)
