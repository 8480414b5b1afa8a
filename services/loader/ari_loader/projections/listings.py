"""Listings, each as its agency last gave it."""

from collections.abc import Sequence

from msgspec import structs

from ari_common.database import Connection
from ari_common.directory.places import suburb_id
from ari_common.directory.profiles import Listing
from ari_common.events import Record
from ari_common.events.directory import ListingsFetched
from ari_loader.table import Table


class ListingRow(Listing, frozen=True, kw_only=True, omit_defaults=False):
    agency_id: int
    token: int
    suburb_id: str | None
    days_on_market: int | None


LISTINGS = Table("listings", ListingRow, "agency_id", "id", newest="token")


async def project(connection: Connection, records: Sequence[Record]) -> None:
    pages = [record.event for record in records if isinstance(record.event, ListingsFetched)]
    newest = {
        (page.agency, listing.id): _row(page, listing)
        for page in sorted(pages, key=lambda page: page.token)
        for listing in page.listings
    }
    await LISTINGS.store(connection, newest.values())


def _row(page: ListingsFetched, listing: Listing) -> ListingRow:
    suburb, state = listing.suburb, listing.state
    listed, sold = listing.listed_date, listing.sold_date
    return ListingRow(
        *structs.astuple(listing),
        agency_id=page.agency,
        token=page.token,
        suburb_id=suburb_id(suburb, state, listing.postcode) if suburb and state else None,
        # The listed date is the latest one, which may be after the sale.
        days_on_market=(sold - listed).days if listed and sold and sold >= listed else None,
    )
