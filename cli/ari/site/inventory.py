"""Which files in the site's folder ARI wrote. It changes and removes no others."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ari_common.errors import AriError
from ari_common.model.format import PAGES

NAME = ".ari-site"
# No part begins with a dot, so a path cannot lead out of the folder.
_PATH = re.compile(r"([\w-]+/)*[\w-][\w.-]*")

_FIRST_RELEASE_FILES = re.compile(
    r"(index|404)\.html|robots\.txt|_redirects|search\.(js|json)|site\.css|icon\.svg"
    rf"|sitemap(-({'|'.join(PAGES)})-\d+)?\.xml"
)
_FIRST_RELEASE_PAGE = re.compile(
    rb'<script type="application/ld\+json">.*<script type="module" src="\.\./\.\./search\.js">'
    rb'|<title>This page has moved</title>\n<meta http-equiv="refresh" content="0; url=\.\./\.\./',
    re.DOTALL,
)


def read(out: Path) -> set[str]:
    if not (out / NAME).exists():
        if any(out.glob("[!.]*")):
            raise AriError(f"{out} has files that `ari site` did not write. Give an empty folder.")
        return set()
    lines = (out / NAME).read_text(encoding="utf-8", errors="replace").splitlines()
    return set(filter(_PATH.fullmatch, lines or _recognised(out)))


def write(out: Path, paths: Iterable[str]) -> None:
    text = "".join(f"{path}\n" for path in sorted(paths)).encode()
    if not (out / NAME).exists() or (out / NAME).read_bytes() != text:
        draft = out / f"{NAME}.new"
        draft.write_bytes(text)
        draft.replace(out / NAME)


def _recognised(out: Path) -> Iterator[str]:
    """Version 0.1.0 left the list empty, and an erased person's page must still be removed."""
    yield from (file.name for file in out.iterdir() if _FIRST_RELEASE_FILES.fullmatch(file.name))
    for section in PAGES:
        for page in out.glob(f"{section}/*/index.html"):
            if _FIRST_RELEASE_PAGE.search(page.read_bytes()):
                yield page.relative_to(out).as_posix()
