"""Which rows are eligible, and which portal each is asked of. Only the catalog decides."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ari_common.model.events.permits import Target
from ari_common.model.permits.addresses import read_address
from ari_common.model.permits.names import bare_parcel
from ari_permits.catalog import Catalog, Entry, Jurisdiction, match_key
from ari_permits.parcel_file import ParcelRow
from ari_permits.portals import ByAddress, ByNumber, ByParcel, Unsearchable, adapter_for

LONGEST_ID = 100

_FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "x"], True)
_FLAGS |= dict.fromkeys(["false", "f", "no", "n", "0", "0.0"], False)
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+|\d+[.,]\d+E\d+", re.IGNORECASE)


class Router:
    """`ineligible` counts the rows that `targets` has passed over."""

    def __init__(self, catalog: Catalog) -> None:
        self.ineligible = 0
        self._catalog = catalog
        self._admitted = catalog.eligibility.admitted
        self._entries = catalog.entries()
        self._searches = {e.name: adapter_for(e.portal).searches for e in self._entries.values()}
        self._unsupported = catalog.why_unsupported()
        self._fallback = [j for j in catalog.jurisdictions if j.name == catalog.fallback]
        self._by_code: dict[str, list[Jurisdiction]] = defaultdict(list)
        self._by_city: dict[str, list[Jurisdiction]] = defaultdict(list)
        for jurisdiction in catalog.jurisdictions:
            for code in set(map(match_key, jurisdiction.codes)):
                self._by_code[code].append(jurisdiction)
            for city in set(map(match_key, jurisdiction.cities)):
                self._by_city[city].append(jurisdiction)

    def targets(self, rows: Iterable[ParcelRow]) -> Iterator[Target]:
        """A parcel that is listed twice is taken once."""
        seen: set[str] = set()
        for row in rows:
            if problem := _problem(row):
                yield Target(row.line, "malformed", row.parcel[:LONGEST_ID], reason=problem)
            elif not self._is_eligible(row):
                self.ineligible += 1
            else:
                target = self.route(row)
                identity = target.search or f"{target.state}/{bare_parcel(row.parcel)}#{row.number}"
                if identity not in seen:
                    seen.add(identity)
                    yield target

    def route(self, row: ParcelRow, to: Jurisdiction | None = None) -> Target:
        if problem := _problem(row):
            return Target(row.line, "malformed", row.parcel[:LONGEST_ID], reason=problem)
        matches = [to] if to else self._matches(row)
        if len(matches) != 1 and not self._fallback:
            names = " and ".join(match.name for match in matches) or "no jurisdiction"
            reason = f"its code or city matches {names}"
            return Target(row.line, "unrouted", row.parcel, number=row.number, reason=reason)
        [place] = matches if len(matches) == 1 else self._fallback
        if not (entry := self._entries.get(place.name)):
            return _unsupported(row, place, self._unsupported[place.name])
        return self._search(row, place, entry)

    def _is_eligible(self, row: ParcelRow) -> bool:
        if row.eligible:
            return _FLAGS[row.eligible.lower()]
        return not self._admitted or match_key(row.usage) in self._admitted

    def _matches(self, row: ParcelRow) -> list[Jurisdiction]:
        """A postal city is no jurisdiction, so it never overrules a code."""
        code = match_key(row.code or bare_parcel(row.parcel)[: self._catalog.code_digits])
        by_city = self._by_city.get(match_key(row.city), [])
        return self._by_code.get(code) or [j for j in by_city if not (code and j.codes)]

    def _search(self, row: ParcelRow, place: Jurisdiction, entry: Entry) -> Target:
        searches, format = self._searches[entry.name], entry.portal.parcel_format
        by_parcel = ByParcel in searches and entry.portal.search_by == "parcel"
        query = ByNumber if row.number else ByParcel if by_parcel else ByAddress
        if query not in searches:
            kind = "number" if row.number else "address"
            return _unsupported(row, place, f"{entry.portal.vendor} has no search by {kind}")
        if query is ByAddress and not read_address(row.address):
            lack = f"{entry.portal.vendor} needs a numbered street address"
            return _unsupported(row, place, lack)
        try:
            if query is ByParcel:
                format.split(row.parcel)
        except Unsearchable as error:
            return Target(row.line, "malformed", row.parcel, place.name, reason=str(error))
        # Where punctuation matters to the portal, 1-23 and 12-3 are two parcels.
        key = (
            row.parcel.upper().replace("#", "")
            if format.keep_punctuation
            else bare_parcel(row.parcel)
        )
        search = f"{entry.name}/{key}" + (f"#{row.number}" if row.number else "")
        address = row.address[:200] if query is ByAddress else ""
        return Target(
            row.line, "routed", row.parcel, place.name, entry.name, search, row.number, address
        )


def parcel_key(search: str) -> str | None:
    """The parcel that a target's search is for, in the one spelling that identifies it."""
    return search.partition("/")[2].partition("#")[0] or None


def _unsupported(row: ParcelRow, place: Jurisdiction, reason: str) -> Target:
    return Target(row.line, "unsupported", row.parcel, place.name, number=row.number, reason=reason)


def _problem(row: ParcelRow) -> str | None:
    if row.problem:
        return row.problem
    if not (bare_parcel(row.parcel) or row.number):
        return "it has no parcel id or permit number"
    if max(len(row.parcel), len(row.number)) > LONGEST_ID:
        return f"its id is longer than {LONGEST_ID} characters"
    if _ROUNDED.fullmatch(row.parcel) or _ROUNDED.fullmatch(row.number):
        return "a spreadsheet has rounded its id; format the column as text"
    if row.eligible and row.eligible.lower() not in _FLAGS:
        return "its eligible flag is neither true nor false"
    return None
