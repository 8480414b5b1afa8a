"""Writes the site to a folder."""

from pathlib import Path
from typing import NamedTuple

from ari.site import inventory
from ari.site.rendering import Site
from ari_common.errors import AriError
from ari_common.inventory import a_few


class Built(NamedTuple):
    """`kept` are the operator's own files at paths where the site has one."""

    sizes: dict[str, int]
    kept: list[str]


def build(site: Site, out: Path) -> Built:
    """Rewrites what has changed, removes pages that have gone, and leaves other files alone."""
    wanted, sizes = dict.fromkeys(site.paths()), {}
    with inventory.opened(out) as files:
        # First, so that no failure keeps an erased person's page.
        left = {path for path in files.digests.keys() - wanted.keys() if not files.remove(path)}
        for path in wanted:
            if files.offer(path, data := _rendered(site, path)):
                sizes[path] = len(data)
    kept = wanted.keys() - sizes.keys()
    if stale := [path for path in left | kept if path in files.digests and _shows_people(path)]:
        raise AriError(
            f"The site in {out} is built, but for pages that have been changed since ARI wrote "
            f"them: {a_few(stale)}. They may show someone who has since been erased or hidden. "
            "Move them out of the site, and build it again."
        )
    return Built(sizes, sorted(kept))


def _rendered(site: Site, path: str) -> bytes:
    if (data := site.file(path)) is None:
        raise AriError(f"The export in {site.release.folder} lists {path}, but has no such page.")
    return data


def _shows_people(path: str) -> bool:
    """The rest, such as index.html, robots.txt and site.css, an operator may take over."""
    return "/" in path or path == "search.json" or path.startswith("sitemap-")
