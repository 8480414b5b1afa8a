"""Writes the site to a folder."""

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
    wanted, sizes = dict.fromkeys(site.paths()), {}
    with inventory.opened(out) as files:
        # First, so that no failure keeps an erased person's page.
        for path in files.digests.keys() - wanted.keys():
            files.remove(path)
        for path in wanted:
            if files.offer(path, data := _rendered(site, path)):
                sizes[path] = len(data)
    return Built(sizes, sorted(wanted.keys() - sizes.keys()))


def _rendered(site: Site, path: str) -> bytes:
    if (data := site.file(path)) is None:
        raise AriError(f"The export in {site.release.folder} lists {path}, but has no such page.")
    return data
