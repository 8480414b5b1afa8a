"""The listings of an import that are new, changed or taken back."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec
from msgspec import structs

from ari_common.model.events import Event
from ari_common.model.events.imports import History, ListingsImported, Tally
from ari_common.model.events.work import Json
from ari_common.model.keys import keys_of_home
from ari_common.model.profiles import Listing, checksum_of
from ari_processor.importing import feeds
from ari_processor.importing.parties import Parties
from ari_processor.importing.staging import SQL, Staged, Where

_BYTES_AN_EVENT = 100_000
_encode = msgspec.json.Encoder().encode
_decode_listing = msgspec.json.Decoder(Listing).decode
_decode_numbers = msgspec.json.Decoder(list[int]).decode
_decode_ids = msgspec.json.Decoder(list[str]).decode
_decode_positions = msgspec.json.Decoder(dict[int, int | None]).decode
_decode_update = msgspec.json.Decoder(tuple[datetime, Json]).decode
_decode_history = msgspec.json.Decoder(History).decode


class Given(NamedTuple):
    """A staged row, with the `checksum` and `history` of the listing as it was known.

    What it hides follows from all that its source has said of the sale.
    """

    agency: str
    id: str
    checksum: int | None
    agents: bytes
    listing: bytes
    history: str | None
    file: str
    line: int
    hides_price: bool
    hides_address: bool
    earlier_agents: str | None


class Listings:
    def __init__(self, staged: Staged, parties: Parties, stamp: Json, *, replace: bool) -> None:
        self._staged, self._parties, self._stamp, self._replace = staged, parties, stamp, replace
        self._report = staged.report
        self._tally = Tally()

    def events(self) -> Iterator[Event]:
        database, self._report.records["listing"] = self._staged.database, self._tally
        database.executemany(SQL["identify"], enumerate(self._parties.agency_ids))
        for thing in ("price", "address"):
            database.executescript(SQL["hide"].format(thing=thing))
        if not self._replace:
            database.execute(SQL["keep_credits"])
        given = map(Given._make, database.execute(SQL["given"]))
        for agency, rows in groupby(given, itemgetter(0)):
            for part in _in_parts(self._changed(rows)):
                listings = [listing for listing, _ in part]
                histories = {listing.id: history for listing, history in part if history}
                yield ListingsImported(
                    **self._stamp, agency=agency, listings=listings, histories=histories
                )
        retired = database.execute(SQL["retired"], [self._replace])
        for agency, pairs in groupby(retired, itemgetter(0)):
            for ids in _in_parts((id, len(id)) for _, id in pairs):
                self._tally.retired += len(ids)
                yield ListingsImported(**self._stamp, agency=agency, retired=ids)

    def _changed(self, rows: Iterable[Given]) -> Iterator[tuple[tuple[Listing, History], int]]:
        """Each with its size."""
        for _, group in groupby(rows, itemgetter(1)):
            same = list(group)
            old_history = _decode_history(same[0].history) if same[0].history else {}
            history = self._folded(old_history, same) if self._staged.reader.is_feed else {}
            listing = (
                self._placed(feeds.listing_of(same[0].id, history))
                if history
                else self._fullest(same)
            )
            if listing.status == "sold" and listing.sold_date:
                self._staged.sales_by_day[listing.sold_date] += 1
            encoded = _encode(listing)
            is_changed = self._tally.count(same[0].checksum, checksum_of(encoded))
            if is_changed or history != old_history:
                yield (listing, history), len(encoded) * (4 if history else 1)

    def _folded(self, history: History, messages: list[Given]) -> History:
        for message in messages:
            at, fields = _decode_update(message.listing)
            agents = {
                position: None if number is None else self._parties.ids[number]
                for position, number in _decode_positions(message.agents).items()
            }
            history = feeds.updated(history, at, fields, agents)
        return history

    def _fullest(self, rows: list[Given]) -> Listing:
        """Of the rows about one sale."""
        listings = [(self._listing(row), Where(row.file, row.line)) for row in rows]
        if len(listings) > 1:
            listings.sort(key=lambda pair: (len(text := _encode(pair[0])), text), reverse=True)
        (best, where), *others = listings
        for other, elsewhere in others:
            self._report.repeats += 1
            if other != best:
                self._report.notes.add(
                    f"{elsewhere}: {where} gives this sale otherwise, and was used"
                )
        return best

    def _listing(self, row: Given) -> Listing:
        agents = dict.fromkeys(self._parties.ids[number] for number in _decode_numbers(row.agents))
        ids = tuple(agents or _decode_ids(row.earlier_agents or "[]"))
        listing = self._placed(_decode_listing(row.listing), id=row.id, agent_ids=ids)
        if row.hides_price:
            listing = structs.replace(listing, sold_price=None, list_price=None, hides_price=True)
        if row.hides_address and listing.address:
            home = keys_of_home(listing.address, listing.suburb, listing.state)
            listing = structs.replace(listing, address=None, hidden_home=home)
        return listing

    def _placed(self, listing: Listing, **more: Any) -> Listing:
        name, postcode = listing.suburb, listing.postcode
        if name and listing.state:
            suburb = self._parties.places.find(name, listing.state, postcode)
            name, postcode = suburb.name, suburb.postcode
        return structs.replace(listing, suburb=name, postcode=postcode, **more)


def _in_parts(sized: Iterable[tuple[Any, int]]) -> Iterator[list[Any]]:
    part, total = [], 0
    for item, size in sized:
        part.append(item)
        if (total := total + size) > _BYTES_AN_EVENT:
            yield part
            part, total = [], 0
    if part:
        yield part
