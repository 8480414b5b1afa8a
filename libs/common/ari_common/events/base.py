"""What every event has. Old events decode for ever: only add optional fields or new types."""

import re
from datetime import datetime
from typing import ClassVar

from msgspec import Struct

ALL_SUBJECTS = "ari.events.>"

_UNSAFE_IN_SUBJECT = re.compile(r"[^A-Za-z0-9_-]")


def subject_of(*parts: str | int) -> str:
    """Escapes each part, so outside text can add no level and no wildcard."""
    escaped = (_UNSAFE_IN_SUBJECT.sub(lambda c: f"%{ord(c[0]):x};", str(part)) for part in parts)
    return ".".join(("ari.events", *escaped))


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    """`changes_export`: the exporter must look again. `survives_purge`: none of it is Domain's.

    `stands_alone`: it refers to no other fact of its reply, so it need not wait for them.
    """

    changes_export: ClassVar[bool] = False
    survives_purge: ClassVar[bool] = False
    stands_alone: ClassVar[bool] = False

    at: datetime

    @property
    def subject(self) -> str:
        raise NotImplementedError


class Personal(Event, frozen=True, kw_only=True):
    """Identifies a person. It goes on their own subject, which takes nothing once erased."""

    changes_export = True
    stands_alone = True
    # On its subject, so its append need not look for the last event there.
    is_usually_first: ClassVar[bool] = False

    agent: int

    @property
    def subject(self) -> str:
        return subject_of("agent", self.agent)


class AgentErased(Personal, frozen=True, kw_only=True):
    """The tombstone: the last event of its subject, and in the end the only one."""


class LogCreated(Event, frozen=True, kw_only=True):
    """The first event. Its id tells a projection or a snapshot which log it was made from."""

    id: str

    @property
    def subject(self) -> str:
        return subject_of("log")
