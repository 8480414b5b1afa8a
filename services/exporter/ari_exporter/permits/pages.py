"""Writes the pages of some places or contractors, or some of the search, from lines of JSON.

Each function gives a row for each line, with what the lists need of it. Any process may run one.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec

from ari_common.model.permits.format import (
    Contractor,
    ContractorEntry,
    Mention,
    Permit,
    PlaceEntry,
    PlacePage,
    Searched,
    Term,
)
from ari_common.model.permits.names import anchor, bare_parcel, county_name, shown_parcel_key
from ari_common.runtime.settings.export import ExportSettings
from ari_common.text import counted
from ari_exporter.files import as_json, as_line, put
from ari_exporter.permits import contractors, places, search
from ari_exporter.permits.places import Place, label_of
from ari_exporter.permits.public import Site
from ari_exporter.permits.summaries import permit_in, site_in
from ari_exporter.sections.section import url_of

Row = Mapping[str, Any]
# A term, and the kind, name and detail of what it finds.
_Term = tuple[str, str, str, str]

_rows_in = msgspec.json.Decoder(dict[str, Any]).decode_lines
_days_in = msgspec.json.Decoder(dict[str, date]).decode
_contractor_in = msgspec.json.Decoder(Contractor).decode


class Portal(NamedTuple):
    """`name` is of the places that it serves."""

    name: str
    host: str | None
    keeps_punctuation: bool


class Writing(NamedTuple):
    """`folder` is the draft's. An imported file may have no portal."""

    folder: str
    portals: Mapping[str, Portal]
    settings: ExportSettings

    def places(self, lines: bytes) -> list[tuple[object, ...]]:
        """See `files.PLACE_LINE`."""
        return [self._place(row) for row in _rows_in(lines)]

    def contractors(self, lines: bytes) -> list[tuple[object, ...]]:
        """See `files.CONTRACTOR_LINE`."""
        return [self._contractor(row["slug"], row["jobs"]) for row in _rows_in(lines)]

    def shards(self, lines: bytes) -> list[tuple[object, ...]]:
        """Each one's path, checksum, first term and name."""
        shards = (search.shard(map(_term_and_line, row["terms"])) for row in _rows_in(lines))
        return [(file[0], put(self.folder, *file), *entry) for entry, file in shards]

    def _place(self, row: Row) -> tuple[object, ...]:
        place = Place(row["section"], row["county"], row["key"])
        shown = [each["permit"] for each in row["permits"]]
        found = [(permit_in(each), each["site"] and site_in(each["site"])) for each in shown]
        sites = _sites(place, found)
        page = self._place_page(place, row, [permit for permit, _ in found], sites)
        path = f"{place.section}/{page.slug}.json"
        labels = {site: label_of(_in_town(site, page)) for site in {s for _, s in found} if site}
        wheres = [labels[s] if s else p.address or _title(place, page) for p, s in found]
        return (
            *(path, put(self.folder, path, as_json(page))),
            page.url if page.indexable else None,
            _entry(page, PlaceEntry),
            as_line(list(_terms_of(place, page, sites))),
            as_line([None if this == last else this for last, this in pairwise([None, *wheres])]),
        )

    def _place_page(
        self, place: Place, row: Row, permits: list[Permit], sites: list[Site]
    ) -> PlacePage:
        name = row["name"] or _name_of(place, permits, sites)
        slug = places.slug_of(place, name)
        id = f"{place.county}/{place.key if place.section == 'parcels' else slug}"
        site = sites[0] if sites else None
        if site and any(other.unit != site.unit for other in sites):
            site = site._replace(unit="")  # A parcel with several units is named for its building.
        searches = sorted(_days_in(row["searched_in"] or "{}").items())
        searched = [Searched(id, *self.portals[id][:2], on) for id, on in searches]
        portal = next((self.portals.get(source.portal) for source in permits or searched), None)
        return PlacePage(
            *(id, slug, name, place.county, len(permits)),
            address=places.street_of(site) if site else None,
            city=places.city_of(site) if site else None,
            jurisdiction=portal.name if portal else None,
            searched_on=row["searched_on"] and date.fromisoformat(row["searched_on"]),
            searched_in=searched,
            indexable=bool(permits) and place.section != "permits",
            url=url_of(self.settings, place.section, slug),
            permits=permits,
        )

    def _contractor(self, slug: str, jobs: list[Row]) -> tuple[object, ...]:
        url = url_of(self.settings, "contractors", slug)
        page, counts = contractors.page_of(slug, url, map(_job, jobs))
        terms = search.number_terms(page.license_number)
        for name in (page.name, *page.other_names):
            terms += search.name_terms(name)
        where = ", ".join(map(county_name, page.counties[:3]))
        detail = search.detail_of(page.license_number, counted(page.permit_count, "permit"), where)
        path = f"contractors/{slug}.json"
        return (
            *(path, put(self.folder, path, as_json(page)), url),
            _entry(page, ContractorEntry),
            as_line([(term, "Contractor", page.name, detail) for term in terms]),
            as_line(counts),
        )


def _job(row: Row) -> contractors.Job:
    contractor, permit = _contractor_in(row["contractor"]), row["permit"]
    tags, mention = msgspec.json.decode(permit["tags"]), msgspec.convert(permit, Mention)
    return contractors.Job(contractor, permit["county"], tags, mention)


def _entry(page: object, kind: type[msgspec.Struct]) -> str:
    return as_line({name: getattr(page, name) for name in kind.__struct_fields__})


def _name_of(place: Place, permits: list[Permit], sites: list[Site]) -> str:
    """For one that was never searched for by a name."""
    if place.section != "parcels":
        return label_of(sites[0]) if sites else permits[0].number
    shown, bare = {permit.shown_parcel or "" for permit in permits}, bare_parcel(place.key)
    return min((text for text in shown if shown_parcel_key(text) == bare), default=place.key)


def _sites(place: Place, found: list[tuple[Permit, Site | None]]) -> list[Site]:
    """The commonest first. The same address with no city or no ZIP code is not another one."""
    sites = Counter(site for p, site in found if site and places.is_own(place, p.shown_parcel))
    partial = {less for site in sites for less in places.with_less(site)}
    return [site for site, _ in sites.most_common() if site not in partial]


def _terms_of(place: Place, page: PlacePage, sites: list[Site]) -> Iterator[_Term]:
    count = counted(page.permit_count, "permit")
    parcel = f"Parcel {page.name}" if place.section == "parcels" else "No parcel given"
    for site in (_in_town(site, page) for site in sites):
        found = "Address", label_of(site), search.detail_of(count, parcel)
        for term in search.address_terms(site.line, f"{site.unit} {site.city} {site.zip}"):
            yield term, *found
    for term in search.number_terms(place.key) if place.section == "parcels" else ():
        yield term, "Parcel", page.name, search.detail_of(page.address, count, _town(page))


def _term_and_line(row: Row) -> tuple[str, bytes]:
    path = f"{row['path']}#{anchor(row['name'])}" if row["kind"] == "Permit" else row["path"]
    detail = search.detail_of(row["type"], row["detail"])
    return row["term"], msgspec.json.encode(
        Term(row["term"], row["kind"], path, row["name"], detail)
    )


def _town(page: PlacePage) -> str:
    return page.jurisdiction or county_name(page.county)


def _in_town(site: Site, page: PlacePage) -> Site:
    """Many towns have the same street, so one with no city is shown in its portal's."""
    return site if site.city else site._replace(city=_town(page))


def _title(place: Place, page: PlacePage) -> str:
    return f"Parcel {page.name}" if place.section == "parcels" else county_name(page.county)
