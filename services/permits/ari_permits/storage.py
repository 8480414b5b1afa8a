"""Raw pages in the object store."""

from collections.abc import Sequence

import msgspec

from ari_common.model.permits.names import safe_name
from ari_common.runtime.blobs import Blobs
from ari_permits.portals import RawPage


def raw_name(kind: str, id: str) -> str:
    """A later session replaces the pages of the last, so the store grows only with the county."""
    return f"permits/{kind}/{safe_name(id)}"


async def keep_pages(blobs: Blobs, name: str, pages: Sequence[RawPage]) -> str:
    await blobs.put(name, msgspec.json.encode(pages))
    return name


async def pages_of(blobs: Blobs, name: str) -> list[RawPage]:
    return msgspec.json.decode(await blobs.get(name) or b"[]", type=list[RawPage])
