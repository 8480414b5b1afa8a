"""Chooses each page's text: a pin, else generated text that still holds, else the fallback."""

from collections.abc import Mapping, Sequence

from msgspec import structs

from ari_common.model.facts import (
    SECTION_OF,
    facts_of,
    fallback_facts,
    fingerprint,
    identity_of,
    key_of,
    kind_of,
)
from ari_common.model.format import AgencyPage, AgentPage, Claim, Content, Page
from ari_common.model.sources import SEED
from ari_common.pages import page_id, read
from ari_common.pages.stored import Stored, stored_for
from ari_common.pages.templating import Templates
from ari_common.runtime.code_version import code_version
from ari_common.runtime.database import Connection
from ari_common.runtime.settings import Settings

_NOTHING = Stored()


class PageTexts:
    """`fingerprint` changes with any file that changes the text."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.templates = Templates(settings.model.templates)
        fallbacks = [self.templates.fallback_version(kind) for kind in SECTION_OF]
        self.fingerprint = fingerprint([code_version("ari_common"), fallbacks])

    async def add_to(self, connection: Connection, pages: Sequence[Page]) -> None:
        self.add(await stored_for(connection, list(map(key_of, pages))), pages)

    def add(self, found: Mapping[str, Stored], pages: Sequence[Page]) -> None:
        """Sets `content`, and an agent's `research`, in place."""
        for page in pages:
            stored = found.get(key_of(page), _NOTHING)
            page.content = self.content(page, stored)
            if stored.findings and isinstance(page, AgentPage):
                found_here = stored.claims(identity_of(page))
                page.research = [Claim(*structs.astuple(finding)) for finding in found_here]

    async def page(self, connection: Connection, kind: str, id: str) -> Page | None:
        """One published page, with its text."""
        one = {SECTION_OF[kind]: [await page_id(connection, kind, id)]}
        found = [page async for _, some in read(connection, self._settings, one) for page in some]
        await self.add_to(connection, found)
        return next(iter(found), None)

    def content(self, page: Page, stored: Stored) -> Content:
        if stored.pinned:
            return Content(**structs.asdict(stored.pinned))
        facts, kind = facts_of(page), kind_of(page)
        if writing := stored.live(facts):
            made_from = (writing.model, writing.prompt_version, writing.facts_fingerprint)
            return Content(writing.text, "generated", *made_from, stored.written_on)
        own_words, text = (
            _own_words(page),
            self.templates.fallback(kind, facts | fallback_facts(page)),
        )
        if not text or (own_words and getattr(page, "source", None) == SEED):
            return Content(own_words or page.name, "seeded", facts_fingerprint=fingerprint(facts))
        version = self.templates.fallback_version(kind)
        return Content(text, "fallback", None, version, fingerprint(facts))


def _own_words(page: Page) -> str | None:
    if isinstance(page, AgentPage):
        return page.profile_text
    return page.description if isinstance(page, AgencyPage) else None
