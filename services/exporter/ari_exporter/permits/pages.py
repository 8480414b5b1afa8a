"""Writes each place's page, then each contractor's, then the files that list them."""

import io
from collections import Counter
from collections.abc import Iterator
from datetime import date

import msgspec

from ari_common.model.format import Redirect
from ari_common.model.permits import format
from ari_common.model.permits.format import ContractorEntry, County, Mention, PlaceEntry, PlacePage
from ari_common.model.permits.names import anchor, bare_parcel, county_name, shown_parcel_key
from ari_common.runtime.settings.export import ExportSettings
from ari_common.text import counted
from ari_exporter import indexes
from ari_exporter.permits import contractors, places, search
from ari_exporter.permits.joining import Sighting
from ari_exporter.permits.places import Place
from ari_exporter.permits.scratch import Placed, Scratch, Search
from ari_exporter.releases import File, as_json
from ari_exporter.sections.permits import Site
from ari_exporter.sections.section import url_of

_IN_A_SUMMARY = 12


class Pages:
    def __init__(self, scratch: Scratch, settings: ExportSettings) -> None:
        self._scratch = scratch
        self._settings = settings
        self._usual_words = scratch.usual_words()
        self._counties: dict[str, County] = {}
        # They give up their bytes without a copy, and a large county's parcels have 50 MB.
        self._indexes = {name: io.BytesIO() for name in ("parcels", "contractors", "addresses")}
        self._urls: dict[str, list[str]] = {section: [] for section in format.PAGES}
        self._sitemaps = Counter[str]()

    def files(self) -> Iterator[File]:
        """None at all when nothing has been searched or found."""
        for county, old, new in self._scratch.join_addresses():
            self._append("addresses", Redirect(_path(county, old), _path(county, new)))
        for place, searched, permits in self._scratch.places():
            yield from self._place(place, searched, permits)
        if not self._counties:
            return
        for slug, jobs in self._scratch.jobs():
            yield from self._contractor(slug, jobs)
        for section in self._urls:
            yield from self._sitemap(section)
        yield from search.files(self._scratch.terms())
        yield format.COUNTIES, as_json([self._counties[id] for id in sorted(self._counties)])
        while self._indexes:
            section, index = self._indexes.popitem()
            index.write(b"\n]\n" if index.tell() else b"[]\n")
            yield f"{section}.json", index.getvalue()

    def _place(self, place: Place, searched: Search | None, found: list[Placed]) -> Iterator[File]:
        sites = _sites(place, found)
        page = _place_page(place, searched, found, sites, self._settings)
        portals = (source.portal for source in (page.permits or page.searched_in))
        page.jurisdiction = self._scratch.name_of(next(portals, ""))
        path = f"/{place.section}/{page.slug}"
        county = self._counties.setdefault(place.county, County(place.county))
        county.parcel_count += place.section == "parcels"
        county.address_count += place.section == "addresses"
        county.unplaced_count += place.section == "permits"
        for placed in found:
            self._add_permit(placed, county, path, page)
        self._add_place(page, place, path, sites)
        yield f"{path[1:]}.json", as_json(page)
        yield from self._map(place.section, page.url if page.indexable else None)

    def _add_place(self, page: PlacePage, place: Place, path: str, sites: list[Site]) -> None:
        count = counted(page.permit_count, "permit")
        parcel = f"Parcel {page.name}" if place.section == "parcels" else "No parcel given"
        for site in (_in_town(site, page) for site in sites):
            terms = search.address_terms(site.line, f"{site.unit} {site.city} {site.zip}")
            self._scratch.add_terms(terms, "Address", path, _label(site), count, parcel)
        if place.section == "parcels":
            terms, facts = search.number_terms(place.key), (page.address, count, _town(page))
            self._scratch.add_terms(terms, "Parcel", path, page.name, *facts)
            self._list("parcels", page, PlaceEntry)

    def _add_permit(self, placed: Placed, county: County, path: str, page: PlacePage) -> None:
        permit, jobs = placed.permit, {}
        for contractor in permit.contractors:
            slug = contractors.slug_of(contractor, county.id, permit.portal, self._usual_words)
            if slug:
                contractor.slug, jobs[slug] = slug, contractor
        if not placed.is_first:
            return
        site = placed.site and _in_town(placed.site, page)
        where = _label(site) if site else permit.address or _title(path, page)
        mention = Mention(permit.number, permit.type, permit.status, permit.day, path, where)
        for slug, contractor in jobs.items():
            job = contractors.Job(contractor, county.id, permit.tags, mention)
            self._scratch.add_job(slug, permit.portal, job)
        terms, link = search.number_terms(permit.number), f"{path}#{anchor(permit.number)}"
        self._scratch.add_terms(terms, "Permit", link, permit.number, permit.type, where)
        county.permit_count += 1
        newest = county.newest_permits
        if len(newest) < _IN_A_SUMMARY or _day(mention) > _day(newest[-1]):
            newest[:] = sorted([*newest, mention], key=_day, reverse=True)[:_IN_A_SUMMARY]

    def _contractor(self, slug: str, jobs: Iterator[contractors.Job]) -> Iterator[File]:
        url = url_of(self._settings, "contractors", slug)
        page, counts = contractors.page_of(slug, url, jobs)
        for id, count in counts.items():
            busiest = self._counties[id].busiest_contractors
            busiest.append(ContractorEntry(slug, page.name, page.license_number, count))
            busiest[:] = sorted(busiest, key=lambda entry: -entry.permit_count)[:_IN_A_SUMMARY]
        terms = search.number_terms(page.license_number)
        for name in (page.name, *page.other_names):
            terms += search.name_terms(name)
        where = ", ".join(map(county_name, page.counties[:3]))
        facts = page.license_number, counted(page.permit_count, "permit"), where
        self._scratch.add_terms(terms, "Contractor", f"/contractors/{slug}", page.name, *facts)
        self._list("contractors", page, ContractorEntry)
        yield f"contractors/{slug}.json", as_json(page)
        yield from self._map("contractors", url)

    def _list(self, section: str, page: object, entry: type[msgspec.Struct]) -> None:
        self._append(section, {f: getattr(page, f) for f in entry.__struct_fields__})

    def _append(self, section: str, entry: object) -> None:
        index = self._indexes[section]
        index.write(b",\n" if index.tell() else b"[\n")
        index.write(msgspec.json.encode(entry))

    def _map(self, section: str, url: str | None) -> Iterator[File]:
        if url:
            self._urls[section].append(url)
        if len(self._urls[section]) == indexes.URLS_IN_A_SITEMAP:
            yield from self._sitemap(section)

    def _sitemap(self, section: str) -> Iterator[File]:
        if urls := self._urls[section]:
            self._sitemaps[section] += 1
            yield indexes.sitemap(section, self._sitemaps[section], ((url, "") for url in urls))
            urls.clear()


def _place_page(
    place: Place,
    searched: Search | None,
    found: list[Placed],
    sites: list[Site],
    settings: ExportSettings,
) -> PlacePage:
    permits = [placed.permit for placed in found]
    if searched:
        name = searched.name
    elif place.section == "parcels":
        shown, bare = (permit.shown_parcel or "" for permit in permits), bare_parcel(place.key)
        name = min((text for text in shown if shown_parcel_key(text) == bare), default=place.key)
    else:
        name = _label(sites[0]) if sites else permits[0].number
    slug = places.slug_of(place, name)
    id = f"{place.county}/{place.key if place.section == 'parcels' else slug}"
    site = sites[0] if sites else None
    if site and any(other.unit != site.unit for other in sites):
        site = site._replace(unit="")  # A parcel with several units is named for its building.
    return PlacePage(
        *(id, slug, name, place.county, len(permits)),
        address=places.street_of(site) if site else None,
        city=places.city_of(site) if site else None,
        jurisdiction=None,
        searched_on=searched.on if searched else None,
        searched_in=searched.sources if searched else [],
        indexable=bool(permits) and place.section != "permits",
        url=url_of(settings, place.section, slug),
        permits=permits,
    )


def _sites(place: Place, found: list[Placed]) -> list[Site]:
    """The commonest first. The same address with no city or no ZIP code is not another one."""
    sites = Counter(p.site for p in found if p.site and places.is_own(place, p.permit))
    partial = {less for site in sites for less in places.with_less(site)}
    return [site for site, _ in sites.most_common() if site not in partial]


def _path(county: str, seen: Sighting) -> str:
    place = seen.place(county)
    return f"/{place.section}/{places.slug_of(place, _label(seen.site))}"


def _town(page: PlacePage) -> str:
    return page.jurisdiction or county_name(page.county)


def _in_town(site: Site, page: PlacePage) -> Site:
    """Many towns have the same street, so one with no city is shown in its portal's."""
    return site if site.city else site._replace(city=_town(page))


def _label(site: Site) -> str:
    return ", ".join(filter(None, (places.street_of(site), places.city_of(site))))


def _title(path: str, page: PlacePage) -> str:
    return f"Parcel {page.name}" if path.startswith("/parcels/") else county_name(page.county)


def _day(mention: Mention) -> date:
    return mention.day or date.min
