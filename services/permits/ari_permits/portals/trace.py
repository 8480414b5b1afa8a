"""What an operation fetched, and what that cost."""

from collections.abc import Awaitable, Callable

from msgspec import Struct

Pace = Callable[[], Awaitable[object]]
"""Awaited before every request, redirects and robots.txt included. Timeouts start after it."""


class RawPage(Struct, frozen=True):
    """One reply. `name` is its part in the operation, such as `detail`; names may repeat."""

    name: str
    url: str
    body: str


class Trace(Struct):
    """`seconds` is time spent waiting for replies, without the pauses of `Pace`.

    `pages` are in the order fetched. They hold personal details, and may hold NUL: store them
    whole, as `msgspec.json.encode(pages)`, outside Postgres.
    """

    requests: int = 0
    bytes: int = 0
    seconds: float = 0
    pages: list[RawPage] = []
