"""The files that are the same in every site."""

from importlib import resources
from importlib.util import find_spec

_OURS = ("site.css", "icon.svg", "photos.js", "search.js", "search-index.js", "search-worker.js")
# hatch_build.py installs these with ARI, if there is an npm to fetch them. If not, these stand in.
_INSTALLED = {
    "ufuzzy.js": b"export default () => ({ filter: () => [] });\n",
    "ufuzzy-licence.txt": b"",
}
NAMES = (*_OURS, *_INSTALLED)
PERMIT_SEARCH = "permit-search.js"


def read(name: str) -> bytes:
    if name not in _INSTALLED:
        return resources.files("ari_exporter.site").joinpath("static", name).read_bytes()
    if not find_spec("ari_assets"):
        return _INSTALLED[name]
    return resources.files("ari_assets").joinpath(name).read_bytes()


def warnings() -> list[str]:
    missing = "The search will not forgive typos. Install npm, and then install ARI again."
    return [] if find_spec("ari_assets") else [missing]
