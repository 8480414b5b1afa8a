"""What the log has said about each page's text, and which of it may be published."""

from collections.abc import Iterator
from datetime import date

from msgspec import Struct

from ari_common.model.events.content import Finding, PinnedText, Span, Writing
from ari_common.model.facts import Facts, fingerprint, fingerprint_of_some
from ari_common.pages.grounding import check
from ari_common.runtime.database import Connection, fetch, named_sql
from ari_common.text import slugify

_SQL = named_sql(__package__, "queries.sql")


class Held(Struct, frozen=True):
    token: int
    writing: Writing
    unsupported: list[Span]


class Stored(Struct, frozen=True):
    """`rejected` has the digests of texts and claims."""

    page: str = ""
    token: int | None = None
    writing: Writing | None = None
    written_on: date | None = None
    held: Held | None = None
    pinned: PinnedText | None = None
    identity: str | None = None
    findings: list[Finding] | None = None
    rejected: list[str] = []

    def live(self, facts: Facts) -> Writing | None:
        writing = self.writing
        if not (writing and self._stands(writing, facts)):
            return None
        return None if _unsupported(writing, facts) else writing

    def awaiting_review(self, facts: Facts) -> Held | None:
        """The newest text that would be published, if only it were approved."""
        return None if self.pinned else next(self._held(facts), None)

    def claims(self, identity: str) -> list[Finding]:
        found = self.findings if self.findings and self.identity == identity else []
        return [f for f in found if claim_digest(f.field, f.value) not in self.rejected]

    def _held(self, facts: Facts) -> Iterator[Held]:
        held, writing, token = self.held, self.writing, self.token or 0
        if held and held.token > token and self._stands(held.writing, facts):
            yield held
        if writing and self._stands(writing, facts) and (spans := _unsupported(writing, facts)):
            yield Held(token, writing, spans)

    def _stands(self, writing: Writing, facts: Facts) -> bool:
        is_rejected = self.rejected and text_digest(writing.text) in self.rejected
        return not is_rejected and still_holds(writing, facts)


async def stored_for(connection: Connection, keys: list[str]) -> dict[str, Stored]:
    return {row.page: row for row in await fetch(connection, Stored, _SQL["stored"], keys)}


async def stored_fingerprints(connection: Connection) -> dict[str, int]:
    """Of all that `stored_for` gives, for each page that it has anything for."""
    query = f"select page, hashtextextended(stored::text, 0) from ({_SQL['stored']}) as stored"
    keys = await connection.fetchval(_SQL["pages_with_any_stored"])
    return dict(map(tuple, await connection.fetch(query, keys)))


def still_holds(writing: Writing, facts: Facts) -> bool:
    return fingerprint_of_some(facts, writing.relies_on) == writing.relied_fingerprint


def text_digest(text: str) -> str:
    return fingerprint(slugify(text))


def claim_digest(field: str, value: str | int) -> str:
    return fingerprint([field, slugify(str(value))])


def _unsupported(writing: Writing, facts: Facts) -> list[Span]:
    return [] if writing.accepted_by else check(writing.text, facts).unsupported
