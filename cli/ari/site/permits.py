"""The site's files about permits. A release without any gives none of them."""

import os
import re
from collections.abc import Callable, Iterator

from ari.site import assets
from ari.site.release import Release
from ari_common.model.permits.format import PAGES, SEARCH

_FRONT = "permits/index.html"
_PAGE = re.compile(rf"({'|'.join(PAGES)})/([\w-]+)/index\.html")
_SEARCH = re.compile(rf"{SEARCH}(/\w+)?\.json")


def paths(release: Release) -> Iterator[str]:
    if release.counties:
        yield from (_FRONT, assets.PERMIT_SEARCH, f"{SEARCH}.json")
        yield from (f"{SEARCH}/{name}.json" for name in _names(release, SEARCH))
        for section in PAGES:
            yield from (f"{section}/{slug}/index.html" for slug in _names(release, section))


def file(release: Release, path: str, render: Callable[..., bytes]) -> bytes | None:
    if not release.counties:
        return None
    if path == _FRONT:
        return render("permits.html", root="../")
    if path == assets.PERMIT_SEARCH:
        return assets.read(path)
    if _SEARCH.fullmatch(path) and (release.folder / path).is_file():
        return (release.folder / path).read_bytes()
    if match := _PAGE.fullmatch(path):
        section, name = match[1], f"{match[1]}/{match[2]}.json"
        if (release.folder / name).is_file():
            template = "contractor.html" if section == "contractors" else "place.html"
            page = release.read(name, PAGES[section])
            return render(template, root="../../", section=section, page=page)
    return None


def _names(release: Release, folder: str) -> list[str]:
    path = release.folder / folder
    # Not as Paths, since there may be a million.
    names = os.listdir(path) if path.is_dir() else []  # noqa: PTH208
    return sorted(name.removesuffix(".json") for name in names if name.endswith(".json"))
