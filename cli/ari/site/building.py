"""Writes the site to a folder."""

import re
from pathlib import Path
from typing import NamedTuple

from ari.site import inventory
from ari.site.rendering import Site
from ari_common.errors import AriError
from ari_common.model.format import PAGES

_PAGE = rf"\S*/({'|'.join(PAGES)})/[\w-]+/"
_RULE_OF_OURS = re.compile(rf"{_PAGE} {_PAGE} 301!?".encode())


class Built(NamedTuple):
    """`kept` are the operator's own files at paths where the site has one."""

    kept: list[str]


def build(site: Site, out: Path) -> Built:
    """Rewrites what has changed, removes pages that have gone, and leaves other files alone."""
    wanted, kept = dict.fromkeys(site.paths()), []
    with inventory.opened(out) as files:
        # First, so that no failure keeps an erased person's page.
        for path in files.digests.keys() - wanted.keys():
            files.remove(path)
        for path in wanted:
            data = _rendered(site, path) + (_own_rules(out / path) if path == "_redirects" else b"")
            if not files.offer(path, data):
                kept.append(path)
    return Built(sorted(kept))


def _rendered(site: Site, path: str) -> bytes:
    if (data := site.file(path)) is None:
        raise AriError(f"The export in {site.release.folder} lists {path}, but has no such page.")
    return data


def _own_rules(file: Path) -> bytes:
    """Hosts read only this one file, so the operator's rules share it with ARI's."""
    lines = file.read_bytes().splitlines() if file.is_file() else []
    return b"".join(line + b"\n" for line in lines if not _RULE_OF_OURS.fullmatch(line.strip()))
