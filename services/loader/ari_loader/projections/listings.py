"""Listings, each as its source last gave it."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import zip_longest

import msgspec
from msgspec import structs

from ari_common.model.events import Envelope
from ari_common.model.events.directory import ListingsFetched
from ari_common.model.events.imports import History, ListingsImported
from ari_common.model.events.work import Json
from ari_common.model.keys import key_of_spell, keys_of_home
from ari_common.model.places import suburb_id
from ari_common.model.profiles import Listing, checksum_of
from ari_common.model.sources import DOMAIN
from ari_common.runtime.database import Connection
from ari_loader.projections.changes import day_of, digest_of
from ari_loader.sql import SQL
from ari_loader.table import Table


class ListingRow(Listing, frozen=True, kw_only=True, omit_defaults=False):
    agency_id: str
    source: str
    token: int
    checksum: int | None
    suburb_id: str | None
    days_on_market: int | None
    digest: int
    changed_on: date | None
    history: History | None
    heard_on: date | None
    last_sold_on: date | None
    withholds: bool
    last_event: int
    home: int | None
    other_home: int | None
    door: int | None
    spell: int | None


LISTINGS = Table("listings", ListingRow, "agency_id", "id")


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    fetched = {e.seq: e.event for e in envelopes if isinstance(e.event, ListingsFetched)}
    imported = {e.seq: e.event for e in envelopes if isinstance(e.event, ListingsImported)}
    await _project_fetched(connection, fetched)
    await _project_imported(connection, imported)


async def _project_imported(connection: Connection, events: dict[int, ListingsImported]) -> None:
    """An import holds only what has changed, and says one thing of each listing."""
    rows = {}
    for seq, event in events.items():
        day = day_of(event)
        for listing in event.listings:
            history = event.histories.get(listing.id)
            checksum = checksum_of(msgspec.json.encode(listing))
            rows[event.agency, listing.id] = _row(
                listing, event.agency, event.source, seq, 0, checksum, 0, day, history
            )
        if event.retired:
            await connection.execute(SQL["retire_listings"], event.agency, event.retired, day, seq)
    if rows:
        known = await connection.fetch(SQL["listings_among"], *zip(*rows, strict=True))
        await LISTINGS.store(connection, rows.values(), loaded=set(map(tuple, known)))


async def _project_fetched(connection: Connection, pages: dict[int, ListingsFetched]) -> None:
    by_agency: dict[str, dict[str, ListingRow]] = {page.agency: {} for page in pages.values()}
    for row in await LISTINGS.load(connection, by_agency):
        by_agency[row.agency_id][row.id] = row
    loaded, changed = {(agency, id) for agency in by_agency for id in by_agency[agency]}, {}
    for seq, page in pages.items():
        known = by_agency[page.agency]
        for row in _revised(known, page, seq):
            known[row.id] = changed[row.agency_id, row.id] = row
    await LISTINGS.store(connection, changed.values(), loaded=loaded)


def _revised(known: dict[str, ListingRow], page: ListingsFetched, seq: int) -> Iterator[ListingRow]:
    day = day_of(page)
    for listing in page.listings:
        if (old := known.get(listing.id)) is None or old.token <= page.token:
            digest = _counted_digest(listing)
            old_digest, changed_on = (old.digest, old.changed_on) if old else (0, None)
            changed_on = changed_on if digest == old_digest else day
            yield _row(listing, page.agency, DOMAIN, seq, page.token, None, digest, changed_on)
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


def _row(
    listing: Listing,
    agency: str,
    source: str,
    seq: int,
    token: int,
    checksum: int | None,
    digest: int,
    changed_on: date | None,
    history: History | None = None,
) -> ListingRow:
    if listing.conjunction_ids:
        # The first is taken for the lead, so with no contact an id of nobody holds that place.
        credited = dict.fromkeys([*(listing.agent_ids or [""]), *listing.conjunction_ids])
        listing = structs.replace(listing, agent_ids=tuple(credited))
    suburb, state = listing.suburb, listing.state
    listed, sold = listing.listed_date, listing.sold_date
    return ListingRow(
        *structs.astuple(listing),
        agency_id=agency,
        source=source,
        token=token,
        checksum=checksum,
        suburb_id=suburb_id(suburb, state, listing.postcode) if suburb and state else None,
        # The listed date is the latest one, which may be after the sale.
        days_on_market=(sold - listed).days if listed and sold and sold >= listed else None,
        digest=digest,
        changed_on=changed_on,
        history=history,
        heard_on=max(at for at, _ in history.values()).date() if history else None,
        last_event=seq,
        **_for_linking(listing, agency, source, history),
    )


def _for_linking(listing: Listing, agency: str, source: str, history: History | None) -> Json:
    """A feed's sale that is withdrawn keeps its date here, so that it goes on withholding."""
    home = keys_of_home(listing.address, listing.suburb, listing.state)
    said = history["sold_date"][1] if history and "sold_date" in history else None
    day = listing.sold_date or (date.fromisoformat(said) if said else None)
    hides_price = listing.hides_price or (source == DOMAIN and listing.sold_price is None)
    withholds = bool(day) and (hides_price or not home)
    spell = key_of_spell(agency, day, withholds=withholds) if day else None
    keys = dict(zip_longest(("door", "home", "other_home"), home or listing.hidden_home))
    return {"last_sold_on": day, "withholds": withholds, "spell": spell, **keys}
