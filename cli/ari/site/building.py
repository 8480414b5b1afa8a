"""Writes the site to a folder."""

import shutil
from pathlib import Path

from ari.site.rendering import Site
from ari_common.errors import AriError
from ari_common.model.format import PAGES

_MARK = ".ari-site"


def build(site: Site, out: Path) -> None:
    """Rewrites what has changed, removes pages that have gone, and leaves other files alone."""
    try:
        _claim(out)
        paths = dict.fromkeys(site.paths())
        _remove_others(out, set(paths))
        for path in paths:
            if (data := site.file(path)) is None:
                raise AriError(f"The export in {site.release} lists {path}, but has no such page.")
            if not (file := out / path).exists() or file.read_bytes() != data:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
    except OSError as error:
        raise AriError(f"Cannot build the site in {out}: {error}") from None


def _claim(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    if not (out / _MARK).exists() and any(out.glob("[!.]*")):
        raise AriError(f"{out} has files that `ari site` did not write. Give an empty folder.")
    (out / _MARK).touch()


def _remove_others(out: Path, paths: set[str]) -> None:
    for section in PAGES:
        for folder in (out / section).glob("*/"):
            if f"{section}/{folder.name}/index.html" not in paths:
                shutil.rmtree(folder)
    for sitemap in out.glob("sitemap*.xml"):
        if sitemap.name not in paths:
            sitemap.unlink()
