"""The folders whose sites each release keeps current.

The export folder lists them, and each holds a mark that the list repeats. So a folder that has been
deleted, or that another export has since built in, is left alone.
"""

import uuid
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from ari_common.durability import replacing
from ari_common.errors import AriError
from ari_common.runtime.settings import Settings
from ari_exporter.making import Maker
from ari_exporter.provenance import is_copy
from ari_exporter.releases import PRIVATE
from ari_exporter.site import inventory
from ari_exporter.site.building import Built, build
from ari_exporter.site.rendering import Options, Site

MARK = ".ari-kept"
_LIST = f"{PRIVATE}/sites"


class Kept(Struct, frozen=True):
    """`folder` is relative if it is in the `home`, which may be moved or copied."""

    folder: str
    home: str
    mark: str
    options: Options


class Sites:
    """For whoever holds the lock of the export folder, `root`."""

    def __init__(self, root: Path, settings: Settings, maker: Maker) -> None:
        self._root, self._settings, self._maker = root, settings, maker
        self._home = settings.home.resolve()

    def folders(self) -> list[Path]:
        named = [self._settings.site_folder] if self._settings.site_folder else []
        return list(dict.fromkeys(folder.resolve() for folder in (*self._kept(), *named)))

    def for_bucket(self) -> Path | None:
        folder = self._settings.site_folder if self._settings.site.in_bucket else None
        return folder.resolve() if folder and folder.resolve() in self._kept() else None

    def update(self, folder: Path) -> Built:
        """One of `folders`."""
        if kept := self._kept().get(folder):
            return self._build(folder, kept.options)[1]
        if (folder / inventory.NAME).exists():
            raise AriError(f"{folder} has another export's site. To replace it, run `ari site`.")
        return self.adopt(folder, Options())[1]

    def adopt(self, folder: Path, options: Options) -> tuple[Site, Built]:
        """It is listed first, so that an erasure reaches even a build that was cut short."""
        inventory.require_fit(folder := folder.resolve())
        known = self._kept().get(folder)
        name = folder.relative_to(self._home) if folder.is_relative_to(self._home) else folder
        kept = Kept(str(name), str(self._home), known.mark if known else uuid.uuid4().hex, options)
        if kept != known:
            others = [each for each in self._listed() if self._folder_of(each) != folder]
            try:
                with replacing(self._root / _LIST) as draft:
                    draft.write_bytes(msgspec.json.encode([*others, kept]))
                with replacing(folder / MARK) as draft:
                    draft.write_text(kept.mark)
            except OSError as error:
                raise AriError(f"Cannot keep a site in {folder}: {error}.") from None
        return self._build(folder, options)

    def _build(self, folder: Path, options: Options) -> tuple[Site, Built]:
        title = options.title or self._settings.site.title
        site = Site(self._root, title, forwarding_pages=options.forwarding_pages)
        return site, build(site, folder, self._maker)

    def _kept(self) -> dict[Path, Kept]:
        """A copy of a home must not write in the sites that the original keeps."""
        folders = {
            self._folder_of(kept): kept
            for kept in self._listed()
            if not (Path(kept.folder).is_absolute() and is_copy(self._home, kept.home))
        }
        return {folder: kept for folder, kept in folders.items() if _mark_in(folder) == kept.mark}

    def _folder_of(self, kept: Kept) -> Path:
        """Homes may share an export folder, and then a site stays in the one that built it."""
        has_moved = self._root.is_relative_to(self._home)
        return (self._home if has_moved else Path(kept.home)) / kept.folder

    def _listed(self) -> list[Kept]:
        try:
            return msgspec.json.decode((self._root / _LIST).read_bytes(), type=list[Kept])
        except FileNotFoundError:
            return []
        except msgspec.DecodeError:
            problem = (
                f"{self._root / _LIST} is damaged. Delete it, and run `ari site` for each site."
            )
            raise AriError(problem) from None


def _mark_in(folder: Path) -> str | None:
    with suppress(FileNotFoundError, NotADirectoryError):
        return (folder / MARK).read_text(errors="replace")
    return None
