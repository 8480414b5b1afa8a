"""Writes the site to a folder."""

from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from ari.site import inventory, redirects
from ari.site.redirects import Merged
from ari.site.rendering import Site
from ari_common.errors import AriError

# For any bytes of the operator's that are not UTF-8.
_AS_THEY_ARE = "surrogateescape"


class Built(NamedTuple):
    """`kept` are the operator's own files at paths where the site has one."""

    kept: list[str]
    redirects: Merged


def build(site: Site, out: Path) -> Built:
    """Rewrites what has changed, removes pages that have gone, and leaves other files alone."""
    wanted, kept = dict.fromkeys(site.paths()), []
    with inventory.opened(out) as files:
        # First, so that no failure keeps an erased person's page.
        for path in (removed := files.digests.keys() - wanted.keys()):
            files.remove(path)
        merged = _redirects(site, out, removed, wanted)
        for path in wanted:
            data = _encoded(merged) if path == redirects.NAME else _rendered(site, path)
            if not files.offer(path, data):
                kept.append(path)
    return Built(sorted(kept), merged)


def _rendered(site: Site, path: str) -> bytes:
    if (data := site.file(path)) is None:
        raise AriError(f"The export in {site.release.folder} lists {path}, but has no such page.")
    return data


def _redirects(site: Site, out: Path, removed: set[str], paths: Container[str]) -> Merged:
    file = out / redirects.NAME
    old = file.read_text("utf-8-sig", _AS_THEY_ARE) if file.is_file() else ""
    rules = _rendered(site, redirects.NAME).decode().splitlines()
    return redirects.merged([*map(str.rstrip, old.splitlines())], rules, removed, paths)


def _encoded(merged: Merged) -> bytes:
    return "".join(f"{line}\n" for line in merged.lines).encode("utf-8", _AS_THEY_ARE)
