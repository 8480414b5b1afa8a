"""When to ask for another page. Domain may ignore the page size, and may send no total."""

import zlib
from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from ari_common.model.events import Event
from ari_common.model.events.work import Call, Request
from ari_common.runtime.outcomes import Outcome
from ari_sources.domain.bodies import Results

# cut_short: Domain counted more results than it would give.
Ending = Literal["finished", "cut_short"]

MOST_PAGES = 100


class Page(Struct, frozen=True, omit_defaults=True):
    """The page to ask for, and what the ones before it held."""

    number: int = 1
    seen: int = 0
    last_size: int = 0
    digests: tuple[int, ...] = ()


def turn(page: Page, results: Results[Any], total: int | None) -> Page | Ending:
    size, digest = results.size, zlib.crc32(repr(results.ids).encode())
    if not size or digest in page.digests:
        return "cut_short" if total is not None and page.seen < total else "finished"
    seen = page.seen + size
    if size < page.last_size if total is None else seen >= total:
        return "finished"
    if page.number >= MOST_PAGES:
        return "cut_short"
    return Page(page.number + 1, seen, size, (*page.digests, digest))


def outcome(
    after: Struct | Ending,
    call: Call,
    *,
    facts: Sequence[Event],
    follow_ups: Sequence[Request] = (),
    bookmark: Struct | None = None,
) -> Outcome:
    """`after` is the cursor for the next page, or how the pages ended. What came is always kept."""
    if after == "cut_short":
        reason = "Domain counted more results than it would give, so some are missing"
        return Outcome("failed", call, reason, facts, follow_ups)
    if after == "finished":
        return Outcome("complete", call, None, facts, follow_ups, msgspec.to_builtins(bookmark))
    return Outcome("more", call, None, facts, follow_ups, msgspec.to_builtins(after))
