"""Reads one release of the export."""

import os
from functools import cached_property
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import msgspec

from ari_common.errors import AriError
from ari_common.model.format import Manifest, Redirect
from ari_common.model.permits.format import COUNTIES, County
from ari_exporter import checksums

T = TypeVar("T")

_REMEDY = "Run `ari export` to make it again."


class Release:
    """Holds on to one release, whatever is exported meanwhile."""

    def __init__(self, export: Path) -> None:
        self.folder = release_in(export)
        self.manifest = self.read("manifest.json", Manifest)
        # Every agency has a source, and its licence may require the credit.
        if self.manifest.counts.get("agencies") and not self.manifest.attributions:
            raise AriError(f"The export in {export} is too old to credit its sources. {_REMEDY}")

    @property
    def base_path(self) -> str:
        """The site's place on its host: "" at the top, or such as "/directory"."""
        return urlsplit(self.manifest.base_url or "").path.rstrip("/")

    @cached_property
    def redirects(self) -> dict[str, str]:
        # The permits' come last, since a host may read only the first rules.
        names = ["redirects.json", *(path.name for path in self.folder.glob("addresses.json"))]
        return {r.source: r.target for name in names for r in self.read(name, list[Redirect])}

    @cached_property
    def sitemaps(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("sitemap*.xml"))

    @cached_property
    def counties(self) -> list[County]:
        """Those with permits."""
        return self.read(COUNTIES, list[County]) if (self.folder / COUNTIES).exists() else []

    @property
    def is_only_permits(self) -> bool:
        return bool(self.counties) and not any(self.manifest.counts.values())

    @cached_property
    def checksums(self) -> dict[str, str]:
        return self._recorded or checksums.found(self.folder)

    @cached_property
    def _recorded(self) -> dict[str, str]:
        return checksums.recorded(self.folder) or {}

    def file(self, name: str) -> bytes:
        """A site is known by the checksums of what it was made from, so those must be true."""
        data = checksums.read_file(f"{self.folder}/{name}")
        if name in self._recorded and self._recorded[name] != checksums.md5(data):
            raise AriError(f"{name} of the export in {self.folder} has been changed. {_REMEDY}")
        return data

    def page(self, section: str, slug: str, kind: type[T]) -> T | None:
        name = f"{section}/{slug}.json"
        return self.read(name, kind) if os.path.isfile(f"{self.folder}/{name}") else None

    def read(self, name: str, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(self.file(name), type=kind)
        except (OSError, msgspec.MsgspecError) as error:
            problem = f"Cannot read {name} of the export in {self.folder}: {error}."
            raise AriError(f"{problem} {_REMEDY}") from None


def release_in(export: Path) -> Path:
    """`export` may be the export folder, its `current`, or a copy of that."""
    for folder in (export / "current", export):
        if (folder / "manifest.json").is_file():
            return folder.resolve()
    raise AriError(
        f"There is no export in {export}. `ari import`, `ari run` or `ari export` writes one."
    )
