"""The files that are the same in every site."""

from importlib import resources
from importlib.util import find_spec

_OURS = ("site.css", "icon.svg", "photos.js", "search.js", "search-index.js", "search-worker.js")
# hatch_build.py installs these with ARI, if there is an npm to fetch them.
_INSTALLED = ("ufuzzy.js", "ufuzzy-licence.txt") if find_spec("ari_assets") else ()
NAMES = (*_OURS, *_INSTALLED)
WARNINGS = (
    [] if _INSTALLED else ["The search will not forgive typos. Install npm, and then ARI again."]
)


def read(name: str) -> bytes:
    folder = (
        resources.files("ari.site") / "static" if name in _OURS else resources.files("ari_assets")
    )
    return (folder / name).read_bytes()
