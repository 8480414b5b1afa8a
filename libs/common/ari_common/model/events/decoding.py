"""Reads any message of the log."""

import operator
from collections.abc import Iterator
from functools import reduce
from typing import Any

import msgspec

from ari_common.model.events import (
    Envelope,
    Event,
    alerts,
    answers,
    content,
    directory,
    encode,
    imports,
    legacy,
    links,
    permits,
    work,
)

# The modules are imported so that their events are known.
__all__ = [
    "EVENT_TYPES",
    "alerts",
    "answers",
    "content",
    "decode",
    "directory",
    "imports",
    "links",
    "permits",
    "work",
]


def _leaves(family: type[Event]) -> Iterator[type[Event]]:
    for member in family.__subclasses__():
        yield from _leaves(member) if member.__subclasses__() else [member]


EVENT_TYPES = tuple(_leaves(Event))

_decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(reduce(operator.or_, EVENT_TYPES))


def decode(seq: int, subject: str, data: bytes, trace: str | None = None) -> Envelope:
    try:
        event = _event_in(data)
    except (ValueError, RecursionError) as error:
        return Envelope(seq, subject, None, trace, f"not an event: {error}", data)
    if event.at.tzinfo is None:
        return Envelope(seq, subject, None, trace, "its time has no zone", data)
    return Envelope(seq, subject, event, trace, None, data)


def _event_in(data: bytes) -> Event:
    try:
        return _decoder.decode(data)
    except msgspec.ValidationError:
        old = msgspec.json.decode(data, type=dict[str, Any])
        return _decoder.decode(encode(legacy.upgraded(old)))
