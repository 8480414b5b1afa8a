"""REAXML: the feed of listings that an agency's CRM sends to the portals."""

from ari_sources.files.reading import FileReader
from ari_sources.reaxml.feed import read_listings

READERS: dict[str, FileReader] = {
    "listings": FileReader(
        summary="Listings, sales and their agents, from REAXML files, a folder or a zip.",
        read=read_listings,
        lists=("listing",),
        is_feed=True,
        suffixes=(".xml", ".zip"),
        may_be_empty=True,
    ),
}
