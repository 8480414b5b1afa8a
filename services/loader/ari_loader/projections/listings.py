"""Listings, each as its agency last gave it."""

from collections.abc import Sequence
from datetime import date

from msgspec import structs

from ari_common.database import Connection
from ari_common.directory.places import suburb_id
from ari_common.directory.profiles import Listing
from ari_common.events import Record
from ari_common.events.directory import ListingsFetched
from ari_loader.projections.changes import day_of, digest_of
from ari_loader.table import Table


class ListingRow(Listing, frozen=True, kw_only=True, omit_defaults=False):
    agency_id: int
    token: int
    suburb_id: str | None
    days_on_market: int | None
    digest: int
    changed_on: date | None


# A row's token, digest and changed_on.
Version = tuple[int, int, date | None]

LISTINGS = Table("listings", ListingRow, "agency_id", "id")
_VERSIONS = (
    "select agency_id, id, token, digest, changed_on from listings where agency_id = any($1)"
)


async def project(connection: Connection, records: Sequence[Record]) -> None:
    pages = [record.event for record in records if isinstance(record.event, ListingsFetched)]
    if not pages:
        return
    stored = await connection.fetch(_VERSIONS, list({page.agency for page in pages}))
    versions: dict[tuple[int, int], Version] = {row[:2]: row[2:] for row in map(tuple, stored)}
    rows = {}
    for page in pages:
        day = day_of(page)
        for listing in page.listings:
            key = page.agency, listing.id
            if (old := versions.get(key)) is None or old[0] <= page.token:
                row = rows[key] = _row(page, listing, old, day)
                versions[key] = row.token, row.digest, row.changed_on
    await LISTINGS.store(connection, rows.values())


def _counted_digest(listing: Listing) -> int:
    """Of what figures are made from. Zero for a listing that counts towards none."""
    if listing.status not in ("live", "sold"):
        return 0
    sale = (listing.sold_price, listing.sold_date, listing.sold_date and listing.listed_date)
    kind = (listing.status, listing.listing_type, listing.channel)
    return digest_of(kind, sale, listing.agent_ids, listing.suburb, listing.postcode)


def _row(page: ListingsFetched, listing: Listing, old: Version | None, day: date) -> ListingRow:
    _, old_digest, changed_on = old or (0, 0, None)
    digest = _counted_digest(listing)
    suburb, state = listing.suburb, listing.state
    listed, sold = listing.listed_date, listing.sold_date
    return ListingRow(
        *structs.astuple(listing),
        agency_id=page.agency,
        token=page.token,
        suburb_id=suburb_id(suburb, state, listing.postcode) if suburb and state else None,
        # The listed date is the latest one, which may be after the sale.
        days_on_market=(sold - listed).days if listed and sold and sold >= listed else None,
        digest=digest,
        changed_on=changed_on if digest == old_digest else day,
    )
