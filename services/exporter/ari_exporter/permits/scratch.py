"""Puts what is public of the tables in order by place, on disk and not in memory."""

import heapq
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import msgspec
from asyncpg import Record
from msgspec import Struct

from ari_common.model.permits.contacts import REMOVED
from ari_common.model.permits.format import Permit, Searched, Term
from ari_common.model.permits.names import bare_parcel, shown_parcel_key
from ari_common.runtime.database import named_sql
from ari_exporter.permits import contractors, joining, places
from ari_exporter.permits.contractors import Job, UsualWords
from ari_exporter.permits.joining import Sighting
from ari_exporter.permits.places import Place
from ari_exporter.sections.permits import Site, public_permit

_SQL = named_sql(__package__, "scratch.sql")


class Placed(Struct, array_like=True):
    """A permit may be on several parcels' pages. It is counted where it `is_first`."""

    permit: Permit
    site: Site | None
    is_first: bool


class Search(NamedTuple):
    """Of a parcel. `name` is how it was written then."""

    name: str
    on: date
    sources: list[Searched]


_place = _street_address = itemgetter(0, 1, 2)
_encode = msgspec.json.encode
_placed = msgspec.json.Decoder(Placed).decode
_job = msgspec.json.Decoder(Job).decode
_days = msgspec.json.Decoder(dict[str, date]).decode


class Scratch:
    """Add the parcels that were searched before the permits. One thread at a time may use it."""

    def __init__(self, path: Path, portals: Iterable[Record], more_labels: Collection[str]) -> None:
        self._portals = {row["portal"]: row for row in portals}
        self._more_labels = more_labels
        self._path = path
        path.unlink(missing_ok=True)
        self._database = sqlite3.connect(path, check_same_thread=False)
        self._database.executescript(_SQL["create"])

    def close(self) -> None:
        self._database.close()
        self._path.unlink(missing_ok=True)

    def add_parcels(self, rows: Iterable[Record]) -> None:
        for county, key, *rest in rows:
            self._insert("searched", county, bare_parcel(key), key, *rest)

    def add_permits(self, rows: Iterable[Record]) -> None:
        for row in rows:
            permit, site = public_permit(row, self._more_labels)
            for n, place in enumerate(self._places_of(row, permit, site)):
                entry = _encode(Placed(permit, site, is_first=n == 0))
                self._insert("placed", *place, str(permit.day or ""), row["id"], entry)
                if site and places.is_own(place, permit):
                    parcel = place.key if place.section == "parcels" else ""
                    self._insert("sightings", place.county, *site, permit.portal, parcel)
            for contractor in permit.contractors:
                if licence := contractors.long_license(contractor):
                    word = contractors.first_word(contractor)
                    self._insert("licences", permit.portal, licence, word)

    def join_addresses(self) -> Iterator[tuple[str, Sighting, Sighting]]:
        """Moves permits once all are added. Gives each move's county, and from where to where."""
        everywhere = self._database.execute(_SQL["sightings"])
        for (county, *_), group in groupby(everywhere, _street_address):
            if len(rows := list(group)) > 1:
                for old, new in joining.moves([Sighting(Site(*r[1:5]), *r[5:]) for r in rows]):
                    self._database.execute(_SQL["move"], (*new.place(county), *old.place(county)))
                    yield county, old, new

    def add_job(self, slug: str, portal: str, job: Job) -> None:
        id = f"{portal}/{job.permit.number}"
        self._insert("jobs", slug, str(job.permit.day or ""), id, _encode(job))

    def add_terms(
        self, terms: Iterable[str], kind: str, path: str, name: str, *facts: str | None
    ) -> None:
        detail = " · ".join(filter(None, facts))
        for term in terms:
            self._insert("terms", term, _encode(Term(term, kind, path, name, detail)))

    def name_of(self, portal: str) -> str | None:
        """The places that it serves. An imported file may have no portal."""
        return self._portals[portal]["name"] if portal in self._portals else None

    def usual_words(self) -> UsualWords:
        rows = self._database.execute(_SQL["usual_words"], [contractors.MOST_NAMES])
        return {(portal, licence): word for portal, licence, word in rows}

    def places(self) -> Iterator[tuple[Place, Search | None, list[Placed]]]:
        """In order, each with its permits, newest first."""
        both = (self._database.execute(_SQL[name]) for name in ("searched", "placed"))
        for place, rows in groupby(heapq.merge(*both, key=_place), _place):
            search, permits = None, []
            for *_, value, searched_on, searched_in in rows:
                if searched_on:
                    sources = self._sources(_days(searched_in))
                    search = Search(value, date.fromisoformat(searched_on), sources)
                else:
                    permits.append(_placed(value))
            yield Place(*place), search, permits

    def jobs(self) -> Iterator[tuple[str, Iterator[Job]]]:
        for slug, rows in groupby(self._database.execute(_SQL["jobs"]), itemgetter(0)):
            yield slug, (_job(job) for _, job in rows)

    def terms(self) -> Iterable[tuple[str, bytes]]:
        return self._database.execute(_SQL["terms"])

    def _places_of(self, row: Record, permit: Permit, site: Site | None) -> list[Place]:
        county, shown = row["county"], permit.shown_parcel or ""
        if row["asked_for"]:
            bare = bare_parcel(shown)
            keys = sorted(row["asked_for"], key=lambda key: (bare_parcel(key) != bare, key))
            return [Place("parcels", county, key) for key in keys]
        if REMOVED not in shown and (bare := shown_parcel_key(shown) or ""):
            found = self._database.execute(_SQL["searched_as"], (county, bare))
            portal = self._portals.get(permit.portal)
            matters = bool(portal and portal["keeps_punctuation"])
            key = places.parcel_for(shown, [key for (key,) in found], keeps_punctuation=matters)
            return [Place("parcels", county, key)]
        if site:
            return [Place("addresses", county, places.address_key(site, permit.portal))]
        return [Place("permits", county, row["id"])]

    def _sources(self, days: Mapping[str, date]) -> list[Searched]:
        return [
            Searched(portal, self._portals[portal]["name"], self._portals[portal]["host"], on)
            for portal, on in sorted(days.items())
        ]

    def _insert(self, table: str, *values: object) -> None:
        marks = ",".join("?" * len(values))
        self._database.execute(f"insert or ignore into {table} values ({marks})", values)
