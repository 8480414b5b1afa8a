"""What a feed's messages say of each listing, given all that it has said before."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import NamedTuple

import msgspec
import polars as pl

from ari_common.frames import each_distinct
from ari_common.model.events.imports import History
from ari_common.model.ids import digest_of
from ari_common.model.listing_columns import COLUMNS, Label, columns_of
from ari_common.model.profiles import Listing
from ari_processor.importing import feeds
from ari_processor.importing.places import Place, Places
from ari_processor.importing.staging import Staged, Where
from ari_processor.importing.variants import Variant, Variants
from ari_sources.files.reading import ListingUpdate

_LISTINGS_AT_A_TIME = 10_000
_encode = msgspec.json.Encoder(order="sorted").encode
_decode_history = msgspec.json.Decoder(History).decode


class _Message(NamedTuple):
    where: Where
    office: Variant
    at: datetime
    fields: bytes
    agents: dict[int, Variant | None]


class Messages:
    def __init__(self, staged: Staged, variants: Variants) -> None:
        self.places: Counter[Place] = Counter()
        self._by_id: dict[str, list[_Message]] = defaultdict(list)
        for file, update in staged.each(ListingUpdate):
            where, fields = Where(update.file or file, update.line), update.fields
            office = variants.office(update.office, where)
            agents = {
                position: variants.of(agent, office, where, update.at) if agent else None
                for position, agent in update.agents.items()
            }
            if (suburb := fields.get("suburb")) and (state := fields.get("state")):
                self.places[suburb, state, fields.get("postcode")] += 1
            id = digest_of(staged.report.source, update.office, update.key)
            self._by_id[id].append(_Message(where, office, update.at, _encode(fields), agents))
        self.ids = pl.Series("id", list(self._by_id), pl.String)

    def listings(self, known: pl.DataFrame, places: Places) -> pl.DataFrame:
        """The variants must have their ids. `is_restated` says that a listing's history is new."""

        def spelt(name: str | None, state: str | None) -> tuple[str | None]:
            return (places.spelling(name, state) if name and state else name,)

        given = self.ids.to_frame().join(known.select("id", "history"), "id", "left")
        parts = given.iter_slices(_LISTINGS_AT_A_TIME) if given.height else [given]
        rows = pl.concat(self._folded(part) for part in parts)
        return each_distinct(rows, ["suburb", "state"], spelt, {"suburb": Label})

    def _folded(self, given: pl.DataFrame) -> pl.DataFrame:
        listings: list[Listing] = []
        histories, are_restated = [], []
        for id, text in given.iter_rows():
            history = old = _decode_history(text) if text else {}
            for message in self._by_id[id]:
                agents = {
                    position: one.id if one else None for position, one in message.agents.items()
                }
                fields = msgspec.json.decode(message.fields)
                history = feeds.updated(history, message.at, fields, agents)
            listings.append(feeds.listing_of(id, history))
            histories.append(_encode(history).decode())
            are_restated.append(history != old)
        last = [self._by_id[id][-1] for id in given["id"]]
        rows = columns_of(listings, agency_id=(m.office.id for m in last), history=histories)
        return rows.select(list(COLUMNS)).with_columns(
            file=pl.Series([message.where.file for message in last], dtype=Label),
            line=pl.Series([message.where.line for message in last], dtype=pl.Int64),
            is_restated=pl.Series(are_restated, dtype=pl.Boolean),
        )
