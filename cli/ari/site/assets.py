"""The files that are the same in every site."""

from importlib import resources

from ari_common.errors import AriError

_OURS = ("site.css", "icon.svg", "photos.js", "search.js", "search-index.js", "search-worker.js")
# hatch_build.py installs these with ARI.
_INSTALLED = ("ufuzzy.js", "ufuzzy-licence.txt")
NAMES = (*_OURS, *_INSTALLED)


def read(name: str) -> bytes:
    if name in _OURS:
        return resources.files("ari.site").joinpath("static", name).read_bytes()
    try:
        return resources.files("ari_assets").joinpath(name).read_bytes()
    except (ModuleNotFoundError, FileNotFoundError):
        raise AriError(
            "The site's search library is not installed. Install ARI again, as with `make install`."
        ) from None
