"""The folders whose sites each release keeps current.

Both the export folder and the home list them, so that either may be lost. Each site holds a mark
that the list repeats, so a folder that another export has since built in is left alone.
"""

import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from ari_common.durability import replacing
from ari_common.errors import AriError
from ari_common.model.facts import fingerprint
from ari_common.runtime.settings import Settings
from ari_exporter import releases
from ari_exporter.homes import Home
from ari_exporter.making import Maker
from ari_exporter.site import inventory
from ari_exporter.site.building import Built, build
from ari_exporter.site.rendering import Options, Site

MARK = ".ari-kept"


class Kept(Struct, frozen=True):
    """The site in `folder` follows `export`. `withdrawals` stands for those that it has had."""

    folder: str
    export: str
    home: Home
    mark: str
    options: Options
    withdrawals: str = ""


class Sites:
    """For whoever holds the lock of the export folder, `root`."""

    def __init__(self, root: Path, settings: Settings, maker: Maker) -> None:
        self._root, self._settings, self._maker = root, settings, maker
        self._home = Home.at(settings.home)
        self._lists = Path(self._home.path, "sites"), root / releases.PRIVATE / "sites"
        self._named = settings.site_folder and settings.site_folder.resolve()
        self._kept = {self._folder_of(kept): kept for kept in self._listed()}
        last = releases.current(root)
        self._withdrawn = last.provenance.withdrawn if last else []
        self._withdrawals = fingerprint([last and last.lineage, self._withdrawn])

    def folders(self) -> list[Path]:
        """Those to update."""
        return [*dict.fromkeys(filter(None, (*filter(self._is_ours, self._kept), self._named)))]

    def update(self, folder: Path) -> Built:
        if self._is_ours(folder):
            return self.adopt(folder, self._kept[folder].options)[1]
        if _mark_in(folder):
            raise AriError(f"{folder} has another export's site. To replace it, run `ari site`.")
        return self.adopt(folder, Options())[1]

    def for_bucket(self) -> Path | None:
        is_wanted = self._settings.site.in_bucket and self._named and self._is_ours(self._named)
        return self._named if is_wanted else None

    def passed_over(self) -> list[Path]:
        """Those that were not updated, and may show someone who has since been withdrawn."""
        behind = (f for f, kept in self._kept.items() if kept.withdrawals != self._withdrawals)
        # Up to 0.2.0 no site was listed, and only this one can be found.
        usual = Path(self._home.path, "site")
        is_unlisted = usual not in self._kept and not (usual / MARK).exists()
        old = [usual] if is_unlisted and (usual / inventory.NAME).exists() else []
        return [f for f in (*behind, *old) if self._withdrawn and f not in self.folders()]

    def adopt(self, folder: Path, options: Options) -> tuple[Site, Built]:
        """It is listed first, so that an erasure reaches even a build that was cut short."""
        try:
            inventory.require_fit(folder := folder.resolve())
            found = _mark_in(folder)
            for moved in [f for f, k in self._kept.items() if k.mark == found and not f.exists()]:
                del self._kept[moved]
            mark = self._kept[folder].mark if self._is_ours(folder) else uuid.uuid4().hex
            before = self._kept[folder].withdrawals if folder in self._kept else ""
            self._note(Kept(str(folder), str(self._root), self._home, mark, options, before))
            _put(folder / MARK, mark.encode())
            title = options.title or self._settings.site.title
            site = Site(self._root, title, forwarding_pages=options.forwarding_pages)
            built = build(site, folder, self._maker)
            self._note(structs.replace(self._kept[folder], withdrawals=self._withdrawals))
        except OSError as error:
            raise AriError(f"Cannot keep a site in {folder}: {error}.") from None
        return site, built

    def forget(self, folder: Path) -> None:
        if not self._kept.pop(folder.resolve(), None):
            raise AriError(f"No export keeps a site in {folder}.")
        self._note()

    def _is_ours(self, folder: Path) -> bool:
        """One that cannot be read counts, so that its update fails and says why."""
        if not (kept := self._kept.get(folder)):
            return False
        # A copy of a home must not write in the sites that the original keeps.
        if self._home.is_copy_of(kept.home) and not folder.is_relative_to(self._home.path):
            return False
        export = self._home.place_of(kept.export, kept.home)
        try:
            is_followed = export == self._root or not releases.current(export)
            return is_followed and _mark_in(folder) == kept.mark
        except OSError:
            return True

    def _folder_of(self, kept: Kept) -> Path:
        return self._home.place_of(kept.folder, kept.home)

    def _listed(self) -> Iterator[Kept]:
        for path in self._lists:
            try:
                yield from msgspec.json.decode(path.read_bytes(), type=list[Kept])
            except FileNotFoundError:
                pass
            except (OSError, msgspec.DecodeError) as error:
                problem = f"Cannot read {path}, which lists the sites to keep current: {error}."
                self._maker.watcher.warn(f"{problem} Run `ari site` for each.")

    def _note(self, *changed: Kept) -> None:
        self._kept |= {Path(kept.folder): kept for kept in changed}
        in_home, in_export = self._lists
        ours = (
            k for k in self._kept.values() if self._home.place_of(k.export, k.home) == self._root
        )
        _put(in_export, msgspec.json.encode(list(ours)))
        if in_home.parent.is_dir():
            with suppress(OSError):  # A container's home may be read-only.
                _put(in_home, msgspec.json.encode(list(self._kept.values())))


def _mark_in(folder: Path) -> str | None:
    with suppress(FileNotFoundError, NotADirectoryError):
        return (folder / MARK).read_text(errors="replace")
    return None


def _put(path: Path, data: bytes) -> None:
    if not path.exists() or path.read_bytes() != data:
        with replacing(path) as draft:
            draft.write_bytes(data)
