"""One portal, as a catalog describes it."""

from itertools import accumulate, pairwise
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct, field

from ari_common.model.permits.names import bare_parcel
from ari_permits.portals.errors import Unsearchable


class ParcelFormat(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Turns the appraiser's parcel id into the portal's.

    Punctuation is dropped, unless `keep_punctuation`. What is left is cut into `segments` of
    these widths, which are put in `order` (counting from 1) and joined by `separator`.
    """

    keep_punctuation: bool = False
    segments: tuple[Annotated[int, Meta(ge=1)], ...] = ()
    order: tuple[int, ...] = ()
    separator: str = ""

    def __post_init__(self) -> None:
        if self.order and sorted(self.order) != list(range(1, len(self.segments) + 1)):
            raise ValueError("order must name each segment once, counting from 1")

    def split(self, parcel: str) -> list[str]:
        bare = bare_parcel(parcel)
        if not bare:
            raise Unsearchable(f"{parcel!r} is not a parcel id")
        text = parcel.strip() if self.keep_punctuation else bare
        if not self.segments:
            return [text]
        if len(text) != sum(self.segments):
            raise Unsearchable(
                f"parcel {parcel} has {len(text)} characters; the portal takes {sum(self.segments)}"
            )
        parts = [text[start:end] for start, end in pairwise(accumulate(self.segments, initial=0))]
        return [parts[place - 1] for place in self.order] or parts

    def write(self, parcel: str) -> str:
        return self.separator.join(self.split(parcel))


class Portal(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """All that an adapter knows of a portal. It survives JSON, so work can carry it.

    `base_url` is the application's root: `https://aca-prod.accela.com/LEECO`,
    `https://temp-egov.aspgov.com/Click2GovBP` or `https://h8.maintstar.co/plantcity`.
    `agency` and `module` are Accela's. `options` are the vendor's own, checked by `adapter_for`.
    """

    vendor: str
    base_url: str
    agency: str = ""
    module: str = "Building"
    search_by: Literal["parcel", "address"] = "parcel"
    parcel_format: ParcelFormat = field(default_factory=ParcelFormat)
    options: dict[str, Any] = {}

    def __post_init__(self) -> None:
        url = urlsplit(self.base_url)
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
            raise ValueError("base_url must be an http:// or https:// address")
        is_page = url.path.lower().endswith((".html", ".htm", ".aspx"))
        if is_page or url.query or url.fragment or url.username:
            raise ValueError("base_url must be the portal's root, with no page, query or password")

    def url(self, path: str) -> str:
        return f"{self.base_url.rstrip('/')}/{path}"
