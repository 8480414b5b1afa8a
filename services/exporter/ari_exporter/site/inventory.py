"""Opens the inventory of the site's folder."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ari_common.errors import AriError
from ari_common.inventory import ANY_BYTES, Inventory, make_folder, writing_in
from ari_common.model.format import PAGES

NAME = ".ari-site"

_FIRST_RELEASE_FILES = re.compile(
    r"(index|404)\.html|robots\.txt|_redirects|search\.(js|json)|site\.css|icon\.svg"
    rf"|sitemap(-({'|'.join(PAGES)})-\d+)?\.xml"
)
_FIRST_RELEASE_PAGE = re.compile(
    rb'<script type="application/ld\+json">.*<script type="module" src="\.\./\.\./search\.js">'
    rb'|<title>This page has moved</title>\n<meta http-equiv="refresh" content="0; url=\.\./\.\./',
    re.DOTALL,
)


def require_fit(out: Path) -> None:
    """Makes it if it is missing."""
    if not (out / NAME).exists() and any(out.glob("[!.]*")):
        raise AriError(f"{out} has files that `ari site` did not write. Give an empty folder.")
    make_folder(out)


@contextmanager
def opened(out: Path) -> Iterator[Inventory]:
    require_fit(out)
    with writing_in(out, NAME) as inventory:
        if (out / NAME).exists() and not inventory.digests:
            inventory.digests = {path: {ANY_BYTES} for path in _recognised(out)}
        for path in filter(_shows_people, inventory.digests):
            inventory.digests[path] = {ANY_BYTES}
        yield inventory


def _shows_people(path: str) -> bool:
    """These stay ARI's even if edited, or minifying a site would keep erased people on it."""
    return "/" in path or path in ("search.json", "_redirects") or path.startswith("sitemap-")


def _recognised(out: Path) -> Iterator[str]:
    """Version 0.1.0 left the list empty, and an erased person's page must still be removed."""
    yield from (file.name for file in out.iterdir() if _FIRST_RELEASE_FILES.fullmatch(file.name))
    for section in PAGES:
        for page in out.glob(f"{section}/*/index.html"):
            if _FIRST_RELEASE_PAGE.search(page.read_bytes()):
                yield page.relative_to(out).as_posix()
