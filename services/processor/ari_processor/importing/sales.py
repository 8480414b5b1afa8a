"""The listings of an import that are new, changed or taken back."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec
from msgspec import structs

from ari_common.model.events import Event
from ari_common.model.events.imports import ListingsImported, Tally
from ari_common.model.events.work import Json
from ari_common.model.profiles import Listing, checksum_of
from ari_processor.importing.parties import Parties
from ari_processor.importing.staging import SQL, Staged, Where

_BYTES_AN_EVENT = 100_000
_encode = msgspec.json.Encoder().encode
_decode_listing = msgspec.json.Decoder(Listing).decode
_decode_numbers = msgspec.json.Decoder(list[int]).decode


class Listings:
    def __init__(self, staged: Staged, parties: Parties, stamp: Json, *, replace: bool) -> None:
        self._staged, self._stamp, self._replace = staged, stamp, replace
        self._report, self._ids, self._places = staged.report, parties.ids, parties.places

    def events(self) -> Iterator[Event]:
        database, tally = self._staged.database, self._report.records.setdefault("listing", Tally())
        agencies = (v.number for v in self._staged.variants if v.agency is None)
        database.executemany(SQL["identify"], ((n, self._ids[n]) for n in agencies))
        for agency, rows in groupby(database.execute(SQL["given"]), itemgetter(0)):
            for listings in _in_parts(self._changed_listings(rows, tally)):
                yield ListingsImported(**self._stamp, agency=agency, listings=listings)
        retired = database.execute(SQL["retired"], [self._replace])
        for agency, rows in groupby(retired, itemgetter(0)):
            for ids in _in_parts((id, len(id)) for _, id in rows):
                tally.retired += len(ids)
                yield ListingsImported(**self._stamp, agency=agency, retired=ids)

    def _changed_listings(self, rows: Iterable[Any], tally: Tally) -> Iterator[tuple[Listing, int]]:
        for _, same in groupby(rows, itemgetter(1)):
            # The fullest of the rows about one listing.
            (size, encoded, listing, row), *others = sorted(
                map(self._listing, same), key=itemgetter(0, 1), reverse=True
            )
            for _, other, _, (*_, file, line) in others:
                self._report.repeats += 1
                if other != encoded:
                    self._report.notes.add(
                        f"{Where(file, line)}: {Where(*row[-2:])} "
                        "gives this sale otherwise, and was used"
                    )
            if listing.sold_date:
                self._staged.sales_by_day[listing.sold_date] += 1
            if tally.count(row[2], checksum_of(encoded)):
                yield listing, size

    def _listing(self, row: Any) -> tuple[int, bytes, Listing, Any]:
        _, id, _, agents, staged, *_ = row
        listing = _decode_listing(staged)
        agent_ids = tuple(dict.fromkeys(self._ids[number] for number in _decode_numbers(agents)))
        name, postcode = listing.suburb, listing.postcode
        if name and listing.state:
            suburb = self._places.find(name, listing.state, postcode)
            name, postcode = suburb.name, suburb.postcode
        listing = structs.replace(
            listing, id=id, agent_ids=agent_ids, suburb=name, postcode=postcode
        )
        encoded = _encode(listing)
        return len(encoded), encoded, listing, row


def _in_parts(sized: Iterable[tuple[Any, int]]) -> Iterator[list[Any]]:
    part, total = [], 0
    for item, size in sized:
        part.append(item)
        if (total := total + size) > _BYTES_AN_EVENT:
            yield part
            part, total = [], 0
    if part:
        yield part
