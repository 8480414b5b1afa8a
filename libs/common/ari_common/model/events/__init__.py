"""What every event has. Old events decode for ever: only add optional fields or new types."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import ClassVar

import msgspec
from msgspec import Struct

ALL_SUBJECTS = "ari.events.>"

_UNSAFE_IN_SUBJECT = re.compile(r"[^A-Za-z0-9_-]")


def subject_of(*parts: str | int) -> str:
    """Escapes each part, so outside text can add no level and no wildcard."""
    escaped = (_UNSAFE_IN_SUBJECT.sub(lambda c: f"%{ord(c[0]):x};", str(part)) for part in parts)
    return ".".join(("ari.events", *escaped))


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    """`changes_export`: the exporter must look again.

    `stands_alone`: it refers to no other fact of its reply, so it need not wait for them.
    `is_erasable`: its subject takes nothing after an event that `is_tombstone`.
    `is_usually_first`: its append need not begin by looking for that tombstone.
    """

    changes_export: ClassVar[bool] = False
    stands_alone: ClassVar[bool] = False
    is_erasable: ClassVar[bool] = False
    is_tombstone: ClassVar[bool] = False
    is_usually_first: ClassVar[bool] = False

    at: datetime

    @property
    def subject(self) -> str:
        raise NotImplementedError


class LogCreated(Event, frozen=True, kw_only=True):
    """The first event. Its id tells a projection or a snapshot which log it was made from.

    A restore or a removal makes a new log. `succeeds` has the ids of those before it, ending with
    the one that it replaced, each with the source whose removal ended it, if any.
    """

    id: str
    succeeds: dict[str, str | None] = {}

    @property
    def family(self) -> set[str]:
        return {self.id, *self.succeeds}

    @property
    def replaced(self) -> str | None:
        return next(reversed(self.succeeds), None)

    @property
    def subject(self) -> str:
        return subject_of("log")


class Envelope(Struct, frozen=True):
    """A message of the log. One that cannot be read has a `problem` in place of its event."""

    seq: int
    subject: str
    event: Event | None
    trace: str | None = None
    problem: str | None = None
    data: bytes = b""


encode = msgspec.json.Encoder().encode
# From a message's sequence, subject, body and trace.
Decode = Callable[[int, str, bytes, str | None], Envelope]
