"""Tells a change from a repetition. See schema/1-when-changed.sql."""

import zlib
from datetime import UTC, date

import msgspec

from ari_common.model.events import Event

# Sorted, because Postgres gives back an entity's fields in an order of its own.
_encode = msgspec.json.Encoder(order="deterministic").encode


def digest_of(*shown: object) -> int:
    return zlib.crc32(_encode(shown))


def day_of(event: Event) -> date:
    return event.at.astimezone(UTC).date()
