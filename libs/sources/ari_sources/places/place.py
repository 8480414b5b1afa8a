"""A place as any publisher gives it, before its values are cleaned."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from ari_common.model.sources import Credit


class Feature(Struct, frozen=True):
    id: str | int | None = None
    properties: dict[str, Any] | None = None
    geometry: dict[str, Any] | None = None


class Place(Struct, frozen=True, kw_only=True):
    """Text that the publisher does not give is empty. `confidence` is that the place exists."""

    key: str
    name: str
    is_closed: bool = False
    confidence: float | None = None
    may_be_a_person: bool = True
    phones: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    websites: tuple[str, ...] = ()
    street: str = ""
    suburb: str = ""
    state: str = ""
    postcode: str = ""
    country: str = ""


class Publisher(Struct, frozen=True):
    """`made` knows the publisher's features. `estate_agent` gives None for any other trade."""

    source: str
    credit: Credit
    made: Callable[[Feature], bool]
    estate_agent: Callable[[Feature], Place | None]
