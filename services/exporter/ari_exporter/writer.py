"""Turns pages into the files of a draft, and the draft into the current release."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import msgspec

from ari_common.pages import SECTIONS, format
from ari_common.pages.format import AgencyPage, AgentPage, Manifest, Page, SearchEntry, SuburbPage
from ari_common.settings.export import ExportSettings
from ari_exporter import indexes, releases
from ari_exporter.catalogue import Card, Catalogue, Origin
from ari_exporter.releases import Draft, Release
from ari_exporter.search_engines import finish
from ari_exporter.selection import Selection, unlink_others


class Writer:
    def __init__(self, draft: Draft, catalogue: Catalogue, settings: ExportSettings) -> None:
        self.catalogue = catalogue
        self._draft = draft
        self._settings = settings

    def add_pages(
        self, section: str, pages: Iterable[tuple[Page, Sequence[str]]], selection: Selection
    ) -> None:
        """Each page comes with its former slugs."""
        cards = []
        for page, former_slugs in pages:
            if page.id in selection[section]:
                unlink_others(page, selection)
                cards.append(self._write_page(section, page, former_slugs))
        self.catalogue.add_pages(cards)

    def add_files(self, files: Iterable[tuple[str, bytes]]) -> None:
        self.catalogue.add_files((name, self._draft.write(name, data)) for name, data in files)

    def publish(self, as_of: date | None, origin: Origin) -> None:
        catalogue, settings = self.catalogue, self._settings
        states = indexes.state_pages(catalogue)
        catalogue.add_pages([self._write_page("states", state, []) for state in states])
        for name, parts in indexes.files(catalogue, settings):
            catalogue.add_files([(name, self._draft.write_large(name, parts))])
        self.add_files(
            (f"schema/{name}.json", _json(msgspec.json.schema(kind)))
            for name, kind in format.SCHEMAS.items()
        )
        manifest = Manifest(
            as_of=as_of,
            counts={section: catalogue.count(section) for section in SECTIONS},
            tiers=catalogue.tiers,
            digest=_digest(catalogue),
            base_url=settings.base_url and settings.base_url.rstrip("/"),
        )
        self.add_files([("manifest.json", _json(manifest))])
        self._draft.publish(catalogue, origin, format.PAGES)

    def _write_page(self, section: str, page: Page, former_slugs: Sequence[str]) -> Card:
        finish(page, section, self._settings)
        path = f"{section}/{page.slug}"
        entry = msgspec.convert(page, format.ENTRIES[section], from_attributes=True)
        return Card(
            section,
            page.id,
            page.slug,
            self._draft.write(f"{path}.json", _json(page)),
            _agency_of(page),
            page.lastmod.isoformat() if page.lastmod else None,
            page.indexable,
            page.attribution is not None,
            msgspec.json.encode(entry),
            msgspec.json.encode(SearchEntry(f"/{path}", page.name, _detail(page))),
            " ".join(former_slugs),
            page.content.tier,
        )


@contextmanager
def writing(
    root: Path, lineage: str, stamp: str, settings: ExportSettings, base: Release | None = None
) -> Iterator[Writer]:
    """Starts with the pages of `base`. A draft that is not published is removed."""
    draft = Draft(root, lineage, stamp)
    try:
        if base:
            shutil.copyfile(base.catalogue_path, draft.catalogue_path)
        with draft.catalogue() as catalogue:
            catalogue.forget_indexes()
            yield Writer(draft, catalogue, settings)
    finally:
        if (current := releases.current(root)) is None or current.path != draft.path:
            draft.remove()


def _agency_of(page: Page) -> str | None:
    if isinstance(page, AgentPage):
        return page.agency.id
    return page.id if isinstance(page, AgencyPage) else None


def _detail(page: Page) -> str:
    match page:
        case AgentPage():
            return page.agency.name
        case AgencyPage():
            return " ".join(filter(None, (page.suburb, page.state)))
        case SuburbPage():
            return " ".join(filter(None, (page.state, page.postcode)))
    return page.id


def _digest(catalogue: Catalogue) -> str:
    digest = hashlib.sha256()
    for path, md5 in catalogue.files():
        digest.update(f"{path} {md5}\n".encode())
    return digest.hexdigest()


def _json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n"
