"""Tries every template on real pages, for `ari doctor`. It makes no call."""

from ari_common import pages
from ari_common.model.facts import facts_of, fallback_facts, kind_of
from ari_common.pages.templating import Templates
from ari_common.runtime.database import Connection
from ari_common.runtime.settings import Settings
from ari_enricher.needs import NeedFinder, TextStatus

PAGES_A_SECTION = 50


async def try_templates(
    connection: Connection, settings: Settings, ids: dict[str, set[str]]
) -> int:
    """How many pages of `ids` were tried. A template that fails raises AriError."""
    templates, tried = Templates(settings.model.templates), 0
    templates.parse_all()
    finder = NeedFinder(templates, "", research=True)
    sample = {section: sorted(some)[:PAGES_A_SECTION] for section, some in ids.items()}
    async for _, batch in pages.read(connection, settings, sample):
        tried += len(batch)
        for page in batch:
            templates.fallback(kind_of(page), facts_of(page) | fallback_facts(page))
            for need in finder.needs(page, TextStatus(""), 0):
                for name in ("system", need.prompt) if need.kind == "text" else ("research",):
                    templates.prompt(name, need.facts)
    return tried
