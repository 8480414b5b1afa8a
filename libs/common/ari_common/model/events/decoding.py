"""Reads any message of the log."""

import operator
from collections.abc import Iterator
from functools import reduce

import msgspec

from ari_common.model.events import (
    Envelope,
    Event,
    alerts,
    answers,
    content,
    directory,
    permits,
    work,
)

# The modules are imported so that their events are known.
__all__ = ["EVENT_TYPES", "alerts", "answers", "content", "decode", "directory", "permits", "work"]


def _leaves(family: type[Event]) -> Iterator[type[Event]]:
    for member in family.__subclasses__():
        yield from _leaves(member) if member.__subclasses__() else [member]


EVENT_TYPES = tuple(_leaves(Event))

_decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(reduce(operator.or_, EVENT_TYPES))


def decode(seq: int, subject: str, data: bytes, trace: str | None = None) -> Envelope:
    try:
        event = _decoder.decode(data)
    except (ValueError, RecursionError) as error:
        return Envelope(seq, subject, None, trace, f"not an event: {error}", data)
    if event.at.tzinfo is None:
        return Envelope(seq, subject, None, trace, "its time has no zone", data)
    return Envelope(seq, subject, event, trace, None, data)
