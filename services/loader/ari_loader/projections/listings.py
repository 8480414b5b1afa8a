"""Listings, each as its agency last gave it."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import structs

from ari_common.model.events import Envelope
from ari_common.model.events.directory import ListingsFetched
from ari_common.model.places import suburb_id
from ari_common.model.profiles import Listing
from ari_common.runtime.database import Connection
from ari_loader.projections.changes import day_of, digest_of
from ari_loader.table import Table


class ListingRow(Listing, frozen=True, kw_only=True, omit_defaults=False):
    agency_id: int
    token: int
    suburb_id: str | None
    days_on_market: int | None
    digest: int
    changed_on: date | None


LISTINGS = Table("listings", ListingRow, "agency_id", "id")


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    pages = [
        envelope.event for envelope in envelopes if isinstance(envelope.event, ListingsFetched)
    ]
    books: dict[int, dict[int, ListingRow]] = {page.agency: {} for page in pages}
    for row in await LISTINGS.load(connection, books):
        books[row.agency_id][row.id] = row
    loaded, changed = {(agency, id) for agency in books for id in books[agency]}, {}
    for page in pages:
        book = books[page.agency]
        for row in _revised(book, page):
            book[row.id] = changed[row.agency_id, row.id] = row
    await LISTINGS.store(connection, changed.values(), loaded=loaded)


def _revised(book: dict[int, ListingRow], page: ListingsFetched) -> Iterator[ListingRow]:
    day = day_of(page)
    for listing in page.listings:
        if (old := book.get(listing.id)) is None or old.token <= page.token:
            yield _row(page, listing, old, day)
    # Domain has deleted what a whole pass did not give. A past sale is still a sale.
    for row in list(book.values()) if page.whole_from else []:
        if row.status == "live" and row.token < (page.whole_from or 0):
            yield structs.replace(row, status="archived", digest=0, changed_on=day)


def _counted_digest(listing: Listing) -> int:
    """Of what figures are made from. Zero for a listing that counts towards none."""
    if listing.status not in ("live", "sold"):
        return 0
    sale = (listing.sold_price, listing.sold_date, listing.sold_date and listing.listed_date)
    kind = (listing.status, listing.listing_type, listing.channel)
    return digest_of(kind, sale, listing.agent_ids, listing.suburb, listing.postcode)


def _row(page: ListingsFetched, listing: Listing, old: ListingRow | None, day: date) -> ListingRow:
    old_digest, changed_on = (old.digest, old.changed_on) if old else (0, None)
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
