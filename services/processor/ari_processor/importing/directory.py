"""Compares an import of agencies, agents and listings with what its source has said before."""

import asyncio
from collections import Counter
from datetime import date, timedelta
from itertools import chain

import msgspec
import polars as pl

from ari_common.model.listing_columns import NO_AGENCY, is_residential
from ari_common.model.places import name_key
from ari_common.runtime.database import Connection
from ari_processor.held_sales import DOUBTS
from ari_processor.importing import credibility
from ari_processor.importing.comparison import SQL, Comparison, Loss, Outcome
from ari_processor.importing.identity import KnownOffice
from ari_processor.importing.listings import Changes, known_listings
from ari_processor.importing.messages import Messages
from ari_processor.importing.parties import Known, Parties, Record, places_in, slot_of
from ari_processor.importing.places import KnownSuburb, Places
from ari_processor.importing.report import Held, sales_of
from ari_processor.importing.sales import SaleRows
from ari_processor.importing.staging import Staged, Where
from ari_processor.importing.variants import Variants
from ari_processor.linking.comparing import everyone_erased
from ari_sources.files.reading import Entry
from ari_sources.files.report import MOST_REMARKS

Listings = SaleRows | Messages

_decode_record = msgspec.json.Decoder(Record).decode


async def compare(comparison: Comparison) -> Outcome:
    connection, staged, stamp = comparison.connection, comparison.staged, comparison.stamp
    report, source = staged.report, staged.report.source
    gathering = asyncio.ensure_future(asyncio.to_thread(_gathered, staged, _last_day(comparison)))
    current = set(await connection.fetchval(SQL["current"], source))
    offices = [KnownOffice(*row) for row in await connection.fetch(SQL["agencies"], source)]
    erased = await everyone_erased(connection)
    suburbs = await _suburbs(connection, staged)
    variants, listings = await gathering
    await asyncio.to_thread(variants.identify, report, offices, current, erased)
    # Mentions retire nothing by their absence, so only those given need be read.
    is_whole = comparison.replace or listings is None
    ids = None if is_whole else [variant.id for variant in variants]
    records = {kind: await _records(connection, staged, kind, ids) for kind in ("agency", "agent")}
    known = Known(records, current, erased, set(await connection.fetchval(SQL["set_aside"])))
    given = places_in(variants) + (listings.places if listings else Counter())
    places = Places(suburbs, given)
    parties = Parties(staged, variants, places, known, stamp, replace=comparison.replace)
    events, stored = await asyncio.gather(
        asyncio.to_thread(lambda: [*parties.events()]), _stored(comparison, listings)
    )
    outcome = Outcome(events, losses=parties.losses, people=parties.people)
    if listings and stored is not None:
        await _add_listings(comparison, listings, stored, places, outcome)
    named = set(await connection.fetchval(SQL["suburbs_named_by"], source))
    outcome.events = chain(outcome.events, parties.kept_out.tombstones, places.events(stamp, named))
    report.keep_out(parties.kept_out.ids, parties.people)
    report.erased += parties.kept_out.places
    return outcome


def _last_day(comparison: Comparison) -> date:
    """Sydney is a day ahead of UTC for part of each day."""
    tomorrow = comparison.now.date() + timedelta(days=1)
    return max(tomorrow, comparison.settings.sales_until or tomorrow)


def _gathered(staged: Staged, last_day: date) -> tuple[Variants, Listings | None]:
    variants = Variants(staged.request.offices)
    for file, entry in staged.each(Entry):
        variants.of_seller((entry.agency, entry.agents), Where(entry.file or file, entry.line))
    if "listing" not in staged.reader.lists:
        return variants, None
    if staged.reader.is_feed:
        return variants, Messages(staged, variants)
    return variants, SaleRows(staged, variants, last_day)


async def _records(
    connection: Connection, staged: Staged, kind: str, ids: list[str] | None
) -> dict[str, Record]:
    query, records = SQL[f"{kind}_records"], dict[str, Record]()
    cursor = await connection.cursor(query, staged.report.source, slot_of(staged), ids)
    while rows := await cursor.fetch(5000):
        records |= {id: _decode_record(said).named_on(day) for id, said, day in rows}
    return records


async def _suburbs(connection: Connection, staged: Staged) -> list[KnownSuburb]:
    stored = [KnownSuburb(*row) for row in await connection.fetch(SQL["suburbs"])]
    usual = staged.request.suburbs
    return stored or [KnownSuburb(s.name, name_key(s.name), s.state, s.postcode) for s in usual]


async def _stored(comparison: Comparison, listings: Listings | None) -> pl.DataFrame | None:
    if listings is None:
        return None
    staged, ids = comparison.staged, None if comparison.replace else listings.ids
    source, is_feed = staged.report.source, staged.reader.is_feed
    return await known_listings(comparison.connection, source, is_feed, ids)


async def _add_listings(
    comparison: Comparison,
    listings: Listings,
    known: pl.DataFrame,
    places: Places,
    outcome: Outcome,
) -> None:
    connection, staged = comparison.connection, comparison.staged
    source, ids = staged.report.source, None if comparison.replace else listings.ids
    usual = credibility.usual_prices(map(tuple, await connection.fetch(SQL["prices"])))

    def compared() -> Changes:
        current = known.filter(pl.col("is_retired").not_())
        slips = {
            (places.spelling(name, state), state, code) for name, state, code in places.slips()
        }
        given = listings.listings(known, places)
        given = credibility.with_doubts(given, current, usual, slips, _last_day(comparison))
        _describe(comparison, given, places, outcome)
        return Changes(given, current, ids)

    changes = await asyncio.to_thread(compared)
    staged.report.records["listing"] = changes.tally
    outcome.rows = changes.events(comparison.stamp)
    if changes.lost:
        held = await connection.fetchval(SQL["current_listings"], source, staged.reader.is_feed)
        outcome.losses.append(Loss("listing", changes.lost, held))


def _describe(comparison: Comparison, given: pl.DataFrame, places: Places, out: Outcome) -> None:
    """Also puts to use the suburbs of all that counts."""
    report, is_held = comparison.staged.report, pl.col("doubts").is_not_null()
    counted = given.select("suburb", "state", "postcode", "doubts").filter(~is_held).unique()
    for name, state, postcode, _ in counted.drop_nulls(["suburb", "state"]).iter_rows():
        places.use(name, state, postcode)
    held = given.filter(is_held).unique("id").sort("file", "line")
    report.held = held.height
    for id, doubts, *where in held.select("id", "doubts", "file", "line").rows()[:MOST_REMARKS]:
        why = " and ".join(DOUBTS[name] for name in doubts.split(","))
        report.first_held.append(Held(id, str(Where(*where)), why))
    sales = given.select("id", "agency_id", "status", "channel", "sold_date", "doubts")
    sales = sales.filter(pl.col("status") == "sold", ~is_held).drop_nulls("sold_date").unique("id")
    homes = sales.filter(is_residential())
    report.commercial = sales.height - homes.height
    report.without_agency = int((homes["agency_id"] == NO_AGENCY).sum())
    by_day = Counter(dict(homes["sold_date"].value_counts().iter_rows()))
    report.sales = sales_of(by_day, comparison.settings.sales_until or comparison.now.date())
    out.sale_ids = homes["id"]
