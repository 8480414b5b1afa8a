"""The site's files about permits. A release without any gives none of them."""

import re
from collections.abc import Callable
from typing import Final

from ari_common.model.permits.format import PAGES, SEARCH
from ari_exporter.checksums import MANIFEST
from ari_exporter.site import assets
from ari_exporter.site.release import Release

FRONT: Final = "permits/index.html"
_FOLDERS = tuple(f"{section}/" for section in PAGES)
_PAGE = re.compile(rf"({'|'.join(PAGES)})/([\w-]+)/index\.html")
_SEARCH = re.compile(rf"{SEARCH}(/\w+)?\.json")


def sources(release: Release) -> dict[str, str]:
    """See `Site.sources`."""
    if not release.counties:
        return {}
    found = dict.fromkeys((FRONT, assets.PERMIT_SEARCH), release.checksums[MANIFEST])
    for path, md5 in release.checksums.items():
        if path.startswith(_FOLDERS) and path.endswith(".json"):
            found[f"{path.removesuffix('.json')}/index.html"] = md5
        elif _SEARCH.fullmatch(path):
            found[path] = md5
    return found


def file(release: Release, path: str, render: Callable[..., bytes]) -> bytes | None:
    if not release.counties:
        return None
    if path == assets.PERMIT_SEARCH:
        return assets.read(path)
    if _SEARCH.fullmatch(path) and (release.folder / path).is_file():
        return release.file(path)
    if match := _PAGE.fullmatch(path):
        section = match[1]
        if page := release.page(section, match[2], PAGES[section]):
            template = "contractor.html" if section == "contractors" else "place.html"
            return render(template, root="../../", section=section, page=page)
    return None
