"""Writes the site to a folder."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ari.site import inventory
from ari.site.rendering import Site
from ari_common.errors import AriError


class Built(NamedTuple):
    """`kept` are the operator's own files at paths where the site has one."""

    sizes: dict[str, int]
    kept: list[str]


def build(site: Site, out: Path) -> Built:
    """Rewrites what has changed, removes pages that have gone, and leaves other files alone."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        before, wanted = inventory.read(out), dict.fromkeys(site.paths())
        kept = {path for path in wanted.keys() - before if (out / path).exists()}
        # Listed before they are written, so that a build that is killed leaves none unlisted.
        inventory.write(out, before | (wanted.keys() - kept))
        for path in before - wanted.keys():
            _remove(out, path)
        sizes = {path: _write(site, out, path) for path in wanted if path not in kept}
        inventory.write(out, sizes)
    except OSError as error:
        raise AriError(f"Cannot build the site in {out}: {error}") from None
    return Built(sizes, sorted(kept))


def _write(site: Site, out: Path, path: str) -> int:
    if (data := site.file(path)) is None:
        raise AriError(f"The export in {site.release.folder} lists {path}, but has no such page.")
    if not (file := out / path).exists() or file.read_bytes() != data:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    return len(data)


def _remove(out: Path, path: str) -> None:
    (out / path).unlink(missing_ok=True)
    if "/" in path:
        with suppress(OSError):  # The folder also holds something of the operator's.
            (out / path).parent.rmdir()
