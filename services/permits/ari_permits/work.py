"""The kinds of work, their arguments and their keys.

A parcel has one key, and permits are read in batches of one key each, which keeps the number of
keys near the number of parcels.
"""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from ari_common.model.events.permits import JobKind
from ari_common.model.events.work import Json, Request, TokenIssued
from ari_common.model.permits.names import DETAILS, LOOKUP_DETAILS
from ari_permits.portals import ByAddress, ByNumber, ByParcel, Query
from ari_permits.windows import UNDATED, Window

SERVICE = "permits"
PARCEL, LOOKUP, WINDOW, CHECK = "parcel", "lookup", "window", "portal-check"
SURVEY = "survey"

# Somebody is waiting for a lookup. A parcel is finished before the next is begun, but a backfill
# lists first, since that shows its size.
PRIORITIES = {SURVEY: 7, LOOKUP_DETAILS: 6, LOOKUP: 5, CHECK: 4, WINDOW: 3, DETAILS: 2, PARCEL: 1}


def is_urgent(job: JobKind) -> bool:
    return job in ("lookup", "probe")


def kinds_for(job: JobKind) -> list[str]:
    return [SURVEY, LOOKUP, LOOKUP_DETAILS] if is_urgent(job) else list(PRIORITIES)


class SearchArgs(Struct, frozen=True, omit_defaults=True):
    job: str
    parcel: str = ""
    number: str = ""
    address: str = ""

    @property
    def query(self) -> Query:
        if self.number:
            return ByNumber(self.number)
        return ByAddress(self.address) if self.address else ByParcel(self.parcel)


class WindowArgs(Struct, frozen=True, omit_defaults=True):
    """A layer's window is listed only if it no longer has `known_rows`."""

    job: str
    window: Window
    known_rows: int | None = None


class Hit(Struct, frozen=True, omit_defaults=True):
    number: str
    key: str | None = None
    has_detail: bool = True


class DetailsArgs(Struct, frozen=True):
    job: str
    hits: Sequence[Hit]


class CheckArgs(Struct, frozen=True):
    job: str
    empty_run: int
    canary: Json | None


def request(kind: str, portal: str, id: str, args: Struct | Json, revision: int = 0) -> Request:
    return Request(
        kind=kind,
        id=id,
        service=SERVICE,
        budget=portal,
        priority=PRIORITIES[kind],
        args=msgspec.to_builtins(args),
        revision=revision,
    )


def id_of(token: TokenIssued) -> str:
    """The `id` that the work was requested with."""
    return token.key.removeprefix(f"{token.kind}:")


def window_request(
    job: str, portal: str, window: Window, revision: int, known_rows: int | None = None
) -> Request:
    id = f"{portal}/undated" if window == UNDATED else f"{portal}/{window.first}..{window.last}"
    return request(WINDOW, portal, id, WindowArgs(job, window, known_rows), revision)
