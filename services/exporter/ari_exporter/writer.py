"""The one way to make a release: write the selected pages, then the files that list them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterable
from datetime import date
from typing import Protocol

import msgspec

from ari_common import pages
from ari_common.model import format
from ari_common.model.format import Manifest, Page, Redirect, SourceCredit, SuburbEntry, SuburbPage
from ari_common.model.permits.format import SCHEMAS as PERMIT_SCHEMAS
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter import indexes
from ari_exporter.indexes import Line
from ari_exporter.releases import Draft, File, as_json
from ari_exporter.sections import SECTIONS
from ari_exporter.sections.states import state_pages
from ari_exporter.selection import Selection
from ari_exporter.threads import in_thread


class Contents(Protocol):
    """What a release is made from. Pages and redirects that are not selected are left out."""

    selection: Selection
    redirects: list[Redirect]
    as_of: date | None

    def pages(self, section: str) -> AsyncIterator[list[Page]]: ...

    def permit_files(self) -> AsyncIterator[list[File]]: ...


async def publish(draft: Draft, contents: Contents, settings: ExportSettings) -> None:
    """A draft that is not published is removed."""
    try:
        writer = _Writer(draft, contents, settings)
        async for files in contents.permit_files():
            await in_thread(writer.add_permit_files, files)
        for section in pages.SECTIONS:
            async for batch in contents.pages(section):
                selected = [page for page in batch if page.id in contents.selection[section]]
                await in_thread(writer.add_pages, section, selected)
        await in_thread(writer.complete)
        await in_thread(draft.swap_in)
    finally:
        await in_thread(draft.remove)


class _Writer:
    def __init__(self, draft: Draft, contents: Contents, settings: ExportSettings) -> None:
        self._draft = draft
        self._contents = contents
        self._settings = settings
        self._lines: dict[str, list[Line]] = {section: [] for section in SECTIONS}
        self._tiers: Counter[str] = Counter()
        self._credits: set[SourceCredit] = set()
        self._credits_by_state: dict[str, set[SourceCredit]] = defaultdict(set)
        self._schemas = dict(format.SCHEMAS)
        self._sitemaps: list[str] = []

    def add_permit_files(self, files: list[File]) -> None:
        self._draft.write(files)
        self._schemas |= PERMIT_SCHEMAS
        self._sitemaps += [name for name, _ in files if name.startswith("sitemap-")]
        files.clear()  # The last has an index of every parcel, which must not stay in memory.

    def add_pages(self, section: str, batch: Iterable[Page]) -> None:
        for page in batch:
            SECTIONS[section].finish(page, self._contents.selection, self._settings)
            self._draft.write([(f"{section}/{page.slug}.json", as_json(page))])
            self._lines[section].append(indexes.line_for(section, page))
            self._tiers[page.content.tier] += 1
            self._credits.update(page.attributions)
            if isinstance(page, SuburbPage):
                self._credits_by_state[page.state].update(page.attributions)

    def complete(self) -> None:
        draft, lines, base_url = self._draft, self._lines, self._settings.base_url
        suburbs = (msgspec.json.decode(x.entry, type=SuburbEntry) for x in sorted(lines["suburbs"]))
        self.add_pages("states", state_pages(suburbs, self._credits_by_state))
        draft.write(indexes.files(lines, self._contents.redirects, self._settings, self._sitemaps))
        draft.write(
            (f"schema/{name}.json", as_json(msgspec.json.schema(kind)))
            for name, kind in self._schemas.items()
        )
        digest = hashlib.sha256()
        for path, md5 in draft.files():
            digest.update(f"{path} {md5}\n".encode())
        manifest = Manifest(
            as_of=self._contents.as_of,
            counts={section: len(lines[section]) for section in pages.SECTIONS},
            tiers=dict(sorted(self._tiers.items())),
            digest=digest.hexdigest(),
            base_url=base_url and base_url.rstrip("/"),
            attributions=sorted(self._credits),
        )
        draft.write([("manifest.json", as_json(manifest))])
