"""Domain's listings, each as it last gave it."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import structs

from ari_common.model.events import Envelope
from ari_common.model.events.directory import ListingsFetched
from ari_common.model.listing_columns import columns_of
from ari_common.model.profiles import Listing
from ari_common.model.sources import DOMAIN
from ari_common.runtime.database import Connection
from ari_loader.projections.changes import day_of, digest_of
from ari_loader.projections.listing_rows import as_copied, copy_in, rows_of
from ari_loader.sql import SQL
from ari_loader.table import Table


class Fetched(Listing, frozen=True, kw_only=True):
    agency_id: str
    token: int
    digest: int
    changed_on: date | None
    last_event: int


_LISTINGS = Table("listings", Fetched, "agency_id", "id")
_MORE = Fetched.__struct_fields__[len(Listing.__struct_fields__) :]


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    pages = {e.seq: e.event for e in envelopes if isinstance(e.event, ListingsFetched)}
    by_agency: dict[str, dict[str, Fetched]] = {page.agency: {} for page in pages.values()}
    for row in await _LISTINGS.load(connection, by_agency):
        by_agency[row.agency_id][row.id] = row
    loaded, changed = {(agency, id) for agency in by_agency for id in by_agency[agency]}, {}
    for seq, page in pages.items():
        known = by_agency[page.agency]
        for row in _revised(known, page, seq):
            known[row.id] = changed[row.agency_id, row.id] = row
    if replaced := loaded & changed.keys():
        await connection.execute(SQL["drop_listings"], *zip(*replaced, strict=True))
    if rows := changed.values():
        more = {name: [getattr(row, name) for row in rows] for name in _MORE}
        await copy_in(connection, as_copied(rows_of(columns_of(rows, **more), DOMAIN)))


def _revised(known: dict[str, Fetched], page: ListingsFetched, seq: int) -> Iterator[Fetched]:
    day = day_of(page)
    for listing in page.listings:
        if (old := known.get(listing.id)) is None or old.token <= page.token:
            digest = _counted_digest(listing)
            old_digest, changed_on = (old.digest, old.changed_on) if old else (0, None)
            yield Fetched(
                *structs.astuple(listing),
                agency_id=page.agency,
                token=page.token,
                digest=digest,
                changed_on=changed_on if digest == old_digest else day,
                last_event=seq,
            )
    # Domain has deleted what the call for live listings did not give. A past sale is still a sale.
    for row in list(known.values()) if page.whole_from else []:
        if row.status == "live" and row.token < (page.whole_from or 0):
            yield structs.replace(row, status="archived", digest=0, changed_on=day, last_event=seq)


def _counted_digest(listing: Listing) -> int:
    """Of what figures are made from. Zero for a listing that counts towards none."""
    if listing.status not in ("live", "sold"):
        return 0
    sale = (listing.sold_price, listing.sold_date, listing.sold_date and listing.listed_date)
    kind = (listing.status, listing.listing_type, listing.channel)
    agents = listing.agent_ids + listing.conjunction_ids
    shown = listing.sold_date and (listing.address, listing.property_type, listing.bedrooms)
    return digest_of(kind, sale, shown, agents, listing.suburb, listing.postcode)
