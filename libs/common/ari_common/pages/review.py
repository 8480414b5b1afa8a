"""The text that is held, for `ari content review` and the dashboard."""

from collections.abc import AsyncIterator, Iterator

from msgspec import Struct

from ari_common.model.events.content import Span
from ari_common.model.facts import SECTION_OF, Facts, facts_of, key_of, kind_of
from ari_common.model.format import Page
from ari_common.pages import read
from ari_common.pages.stored import Held, stored_for, text_digest
from ari_common.runtime.database import Connection
from ari_common.runtime.settings import Settings

_CANDIDATES = """
    select page from held_texts left join texts using (page)
    where held_texts.token > coalesce(texts.token, 0)
    union select page from texts where not writing ? 'accepted_by'
    order by 1
"""


class HeldText(Struct, frozen=True):
    """`spans` are where the `unsupported` words are in `text`. `digest` names this very text."""

    kind: str
    id: str
    name: str
    digest: str
    model: str
    text: str
    unsupported: list[str]
    spans: list[Span]
    facts: Facts


async def held_texts(
    connection: Connection, settings: Settings, limit: int, offset: int = 0
) -> list[HeldText]:
    """Suburbs, then agencies, then agents."""
    found: list[HeldText] = []
    async for texts in _in_order(connection, settings):
        found += texts
        if len(found) >= offset + limit:
            break
    return found[offset : offset + limit]


def pieces(text: str, spans: list[Span]) -> Iterator[tuple[str, bool]]:
    """All of the text, and whether each piece is unsupported."""
    position = 0
    for start, end in spans:
        yield from ((text[position:start], False), (text[start:end], True))
        position = end
    yield text[position:], False


def marked(text: str, spans: list[Span]) -> str:
    return "".join(f"[{words}]" if is_marked else words for words, is_marked in pieces(text, spans))


async def _in_order(connection: Connection, settings: Settings) -> AsyncIterator[list[HeldText]]:
    keys = [row["page"].split("-", 1) for row in await connection.fetch(_CANDIDATES)]
    candidates = {
        section: [id for its_kind, id in keys if its_kind == kind]
        for kind, section in reversed(SECTION_OF.items())
    }
    async for _, pages in read(connection, settings, candidates):
        stored = await stored_for(connection, list(map(key_of, pages)))
        yield [
            _shown(page, held)
            for page in pages
            if (held := stored[key_of(page)].awaiting_review(facts_of(page)))
        ]


def _shown(page: Page, held: Held) -> HeldText:
    text = held.writing.text
    return HeldText(
        kind=kind_of(page),
        id=page.id,
        name=page.name,
        digest=text_digest(text),
        model=held.writing.model,
        text=text,
        unsupported=[text[start:end] for start, end in held.unsupported],
        spans=held.unsupported,
        facts=facts_of(page),
    )
