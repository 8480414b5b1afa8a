"""Renders some of the site's files, in any process, and drafts those that have changed."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from ari_common.errors import AriError
from ari_exporter.checksums import md5, read_file
from ari_exporter.site.rendering import Options, Site


class Drafting(NamedTuple):
    """Each draft's path begins with `drafts`. `given` files need no rendering."""

    release: Path
    options: Options
    out: str
    drafts: str
    given: Mapping[str, bytes]

    def draft(self, paths: list[str]) -> list[tuple[str, str, str, str]]:
        """Each one's SHA-256 and MD5, the stamp that it will have in its place, and its draft."""
        site = _site(self.release, self.options, self.drafts)
        return [self._draft(p, self.given.get(p) or rendered(site, p)) for p in paths]

    def _draft(self, path: str, data: bytes) -> tuple[str, str, str, str]:
        sums, there = (hashlib.sha256(data).hexdigest(), md5(data)), f"{self.out}/{path}"
        with suppress(OSError):
            if read_file(there) == data:
                return *sums, stamp_of(there, path), ""
        with open(draft := f"{self.drafts}-{md5(path.encode())}", "wb") as file:
            file.write(data)
        return *sums, stamp_of(draft, path), draft


@lru_cache(maxsize=1)
def _site(release: Path, options: Options, _build: str) -> Site:
    return Site(release, options.title, forwarding_pages=options.forwarding_pages)


def rendered(site: Site, path: str) -> bytes:
    if (data := site.file(path)) is None:
        raise AriError(f"The export in {site.release.folder} lists {path}, but has no such page.")
    return data


def stamp_of(file: str, path: str) -> str:
    """Of a file that is or will be at that path of the site. Any write to it changes this."""
    try:
        found = os.lstat(file)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {crc32(path.encode())}"
