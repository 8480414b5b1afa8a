"""Decides what a suburb list adds to the log."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

import msgspec
from msgspec import Struct

from ari_common.model.events.directory import SuburbsListed
from ari_common.model.places import Suburb
from ari_common.runtime.database import Connection
from ari_discovery import priority
from ari_discovery.planner import SQL

_PER_EVENT = 500


class Known(Struct, frozen=True):
    suburb: Suburb
    imported: bool


class Changes(Struct, frozen=True):
    added: list[Suburb]
    updated: list[Suburb]
    unchanged: int

    def events(self, now: datetime) -> Iterator[SuburbsListed]:
        suburbs = self.added + self.updated
        for start in range(0, len(suburbs), _PER_EVENT):
            part = suburbs[start : start + _PER_EVENT]
            yield SuburbsListed(at=now, origin="imported", suburbs=part)


def select(suburbs: Sequence[Suburb], states: Collection[str], limit: int | None) -> list[Suburb]:
    """The best first, so that a harvest that is running starts on the right ones."""
    chosen = [suburb for suburb in suburbs if not states or suburb.state in states]
    signals = [
        priority.Signals(
            population=s.population, search_volume=s.search_volume, median_price=s.median_price
        )
        for s in chosen
    ]
    ranked = sorted(zip(priority.values(signals, {}), chosen, strict=True), key=lambda r: -r[0])
    return [suburb for _, suburb in ranked[:limit]]


async def known_suburbs(connection: Connection) -> list[Known]:
    rows = await connection.fetch(SQL["listed"])
    return [Known(msgspec.convert(dict(row), Suburb), row["imported"]) for row in rows]


def changes(listed: Sequence[Suburb], known: Sequence[Known]) -> Changes:
    by_id = {entry.suburb.id: entry for entry in known}
    added, updated = [], []
    for suburb in listed:
        before = by_id.get(suburb.id)
        if before is None or not before.imported:
            added.append(suburb)
        elif before.suburb.updated_by(suburb) != before.suburb:
            updated.append(suburb)
    return Changes(added, updated, len(listed) - len(added) - len(updated))
