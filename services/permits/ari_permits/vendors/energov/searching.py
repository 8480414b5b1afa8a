"""One EnerGov search. The portal matches loosely and may ignore a filter, so rows are checked."""

from collections.abc import Callable
from datetime import timedelta

from msgspec.structs import replace

from ari_common.model.permits.addresses import Address
from ari_common.model.permits.names import bare_parcel
from ari_common.model.permits.records import Permit
from ari_permits.portals.adapter import ByAddress, ByDates, ByNumber, ByParcel, Listing, Query
from ari_permits.portals.address_search import as_text, is_shown_at, search_address
from ari_permits.portals.config import ParcelFormat
from ari_permits.portals.errors import Transient, UnknownPage, Unsearchable
from ari_permits.portals.values import distinct, same_number
from ari_permits.vendors.energov.api import Api, Site
from ari_permits.vendors.energov.records import PERMITS_IN_SEARCHES, Results, read_results

REACHABLE = 10_000
MOST_TO_SIFT = 2_000

_ORDER = {"SortBy": "PermitNumber.keyword", "SortAscending": True}
_ADVANCED = {"SearchModule": PERMITS_IN_SEARCHES, "FilterModule": 1, "Keyword": ""}
_ANY_KIND = {"PermitTypeId": "none", "PermitStatusId": "none"}
# Rows show local time, and the zone in which the portal reads a filter is unknown.
_LEEWAY = timedelta(days=1)

Criteria = dict[str, str]


class Search:
    def __init__(self, api: Api, site: Site, parcel_format: ParcelFormat, page_size: int) -> None:
        self._api = api
        self._site = site
        self._parcel_format = parcel_format
        self._page_size = page_size

    async def run(self, query: Query) -> Listing:
        match query:
            case ByParcel(parcel):
                return await self._parcel(self._parcel_format.write(parcel))
            case ByNumber(number) if number.strip():
                return await self._number(number.strip())
            case ByAddress(address):
                return await search_address(address, self._address)
            case ByDates(first, last) if first <= last:
                return await self._window(query)
        raise Unsearchable("there is nothing to search for")

    async def _parcel(self, parcel: str) -> Listing:
        def matches(permit: Permit) -> bool:
            return bare_parcel(permit.parcel or "") == bare_parcel(parcel)

        listing = await self._candidates({"ParcelNumber": parcel}, matches)
        permits = tuple(filter(matches, listing.permits))
        if listing.permits and not permits:
            shown = listing.permits[0].parcel or "no parcel"
            raise Unsearchable(f"for parcel {parcel} the portal lists only others, such as {shown}")
        # A row shows only its main parcel. Unless that matched loosely, it may have this one too.
        bare = bare_parcel(parcel)
        others = (p.number for p in listing.permits if bare not in bare_parcel(p.parcel or ""))
        return replace(listing, permits=permits, doubtful=tuple(others))

    async def _number(self, number: str) -> Listing:
        def matches(permit: Permit) -> bool:
            return same_number(permit.number, number)

        listing = await self._candidates({"PermitNumber": number}, matches)
        return replace(listing, permits=tuple(filter(matches, listing.permits)))

    async def _address(self, address: Address) -> Listing:
        criteria = {"Address": as_text(address)}
        return await self._candidates(criteria, lambda permit: is_shown_at(permit, address))

    async def _candidates(self, criteria: Criteria, matches: Callable[[Permit], bool]) -> Listing:
        """Every row, unless that would be to page through a whole city for one parcel."""
        first = await self._page(criteria, 1)
        if first.total > MOST_TO_SIFT and not all(map(matches, first.permits)):
            [(name, value)] = criteria.items()
            raise Unsearchable(
                f"the portal finds {first.total:,} permits for {name} {value}, "
                "so it ignores that filter or matches too loosely"
            )
        return await self._page_to_the_end(criteria, first)

    async def _window(self, query: ByDates) -> Listing:
        criteria = {
            "ApplyDateFrom": f"{query.first}T00:00:00",
            "ApplyDateTo": f"{query.last}T23:59:59",
        }
        first = await self._page(criteria, 1)
        _check_days(first.permits, query)
        if first.total > REACHABLE and not query.to_the_end:
            return Listing(permits=distinct(first.permits), total=first.total, complete=False)
        listing = await self._page_to_the_end(criteria, first)
        _check_days(listing.permits, query)
        return listing

    async def _page_to_the_end(self, criteria: Criteria, page: Results) -> Listing:
        reach = REACHABLE // self._page_size * self._page_size
        rows, total, number = {permit.key: permit for permit in page.permits}, page.total, 1
        while number < page.pages and len(rows) < reach:
            number, known = number + 1, len(rows)
            page = await self._page(criteria, number)
            rows |= {permit.key: permit for permit in page.permits}
            total = max(total, page.total)
            if len(rows) == known:
                break
        # A permit added or removed meanwhile shifts the pages, and leaves the rows short.
        if len(rows) < min(total, reach):
            raise Transient(f"the portal counts {total:,} permits but showed {len(rows):,}")
        return Listing(permits=distinct(rows.values()), total=total, complete=len(rows) >= total)

    async def _page(self, criteria: Criteria, number: int) -> Results:
        template = await self._api.search_template()
        paging = {"PageNumber": number, "PageSize": self._page_size}
        permits = template["PermitCriteria"] | _ANY_KIND | _ORDER | paging | criteria
        body = template | _ADVANCED | _ORDER | {"PermitCriteria": permits}
        return read_results(await self._api.post("list", "search/search", body), self._site)


def _check_days(permits: tuple[Permit, ...], window: ByDates) -> None:
    for permit in permits:
        if (
            permit.opened
            and max(window.first - permit.opened, permit.opened - window.last) > _LEEWAY
        ):
            raise UnknownPage(
                f"the portal ignores the dates: asked for {window.first} to {window.last}, "
                f"it lists {permit.number} of {permit.opened}"
            )
