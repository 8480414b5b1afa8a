"""Puts files into a draft, and makes the draft the current release."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import msgspec

from ari_common.model import format
from ari_common.model.format import Manifest
from ari_common.pages import SECTIONS
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter import indexes, releases
from ari_exporter.catalogue import Catalogue, Origin
from ari_exporter.releases import Draft, Release
from ari_exporter.sheets import Sheet, as_json, md5_of, sheet_of


class Writer:
    def __init__(self, draft: Draft, catalogue: Catalogue, settings: ExportSettings) -> None:
        self.catalogue = catalogue
        self._draft = draft
        self._settings = settings

    def add_pages(self, sheets: list[Sheet]) -> None:
        for card, data in sheets:
            self._draft.write(f"{card.section}/{card.slug}.json", data)
        self.catalogue.add_pages(card for card, _ in sheets)

    def add_files(self, files: Iterable[tuple[str, bytes]]) -> None:
        for name, data in files:
            self._draft.write(name, data)
            self.catalogue.add_files([(name, md5_of(data))])

    def publish(self, as_of: date | None, origin: Origin) -> None:
        catalogue, settings = self.catalogue, self._settings
        states = indexes.state_pages(catalogue)
        self.add_pages([sheet_of("states", state, [], settings) for state in states])
        for name, parts in indexes.files(catalogue, settings):
            catalogue.add_files([(name, self._draft.write_large(name, parts))])
        self.add_files(
            (f"schema/{name}.json", as_json(msgspec.json.schema(kind)))
            for name, kind in format.SCHEMAS.items()
        )
        manifest = Manifest(
            as_of=as_of,
            counts={section: catalogue.count(section) for section in SECTIONS},
            tiers=catalogue.tiers,
            digest=_digest(catalogue),
            base_url=settings.base_url and settings.base_url.rstrip("/"),
        )
        self.add_files([("manifest.json", as_json(manifest))])
        self._draft.publish(catalogue, origin, format.PAGES)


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


def _digest(catalogue: Catalogue) -> str:
    digest = hashlib.sha256()
    for path, md5 in catalogue.files():
        digest.update(f"{path} {md5}\n".encode())
    return digest.hexdigest()
