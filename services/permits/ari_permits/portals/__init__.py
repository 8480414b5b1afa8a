"""Talks to permit portals. The rest of the service needs only the names exported here.

    portal = msgspec.convert(catalog_entry, Portal)
    if portal.vendor not in VENDORS: ...          # an unsupported vendor
    adapter = adapter_for(portal)                 # AriError if the entry cannot work
    ByParcel in adapter.searches                  # what it supports

    async with Client(user_agent="...") as client:                 # one for the process
        listing = await client.search(portal, ByParcel("08-46-25"), pace)
        for hit in listing.permits:
            if hit.has_detail and not hit.detailed:
                detail = await client.detail(portal, hit, pace)    # any time, on any replica
                assert adapter.extract(hit, detail.trace.pages) == detail.permit

Each operation is one short session, sends one request at a time, and never retries. It gives a
result or raises a `PortalError`; both have a `trace`.
"""

from ari_permits.portals.adapter import (
    Adapter,
    ByAddress,
    ByDates,
    ByNumber,
    ByNumbers,
    ByParcel,
    Detail,
    Listing,
    Query,
)
from ari_permits.portals.client import Client
from ari_permits.portals.config import ParcelFormat, Portal
from ari_permits.portals.errors import (
    Blocked,
    BrokenRecord,
    PortalError,
    Transient,
    UnknownPage,
    Unsearchable,
)
from ari_permits.portals.registry import VENDORS, adapter_for
from ari_permits.portals.trace import Pace, RawPage, Trace

__all__ = [
    "VENDORS",
    "Adapter",
    "Blocked",
    "BrokenRecord",
    "ByAddress",
    "ByDates",
    "ByNumber",
    "ByNumbers",
    "ByParcel",
    "Client",
    "Detail",
    "Listing",
    "Pace",
    "ParcelFormat",
    "Portal",
    "PortalError",
    "Query",
    "RawPage",
    "Trace",
    "Transient",
    "UnknownPage",
    "Unsearchable",
    "adapter_for",
]
