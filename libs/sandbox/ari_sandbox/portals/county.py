"""An invented county. Parcels and permits are worked out when asked for, so size costs nothing."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from random import Random
from typing import Any

USAGES = ("Commercial", "Residential", "Industrial", "Residential", "Office")
STREETS = ("HERON ST", "N MANGROVE AVE", "SAWGRASS DR", "W PELICAN BLVD", "TARPON CT")
FAMILIES = ("QUILLFEATHER", "O'MARROW", "VANTERPOOL", "NUÑEZ-OAKHART", "THISTLEWOOD")
BUILDERS = ("GULFWIND ROOFING LLC", "KEEL & RAFTER INC", "BRIGHTWIRE ELECTRIC CO")
WORKS = {
    "Roofing": "Replace shingles, underlay, vents, flashing, gutters,\nfascia, soffits, and trim",
    "Electrical": 'New 200 A panel and 2" conduit',
    "Plumbing": "Repipe kitchen & bath <ground floor>",
    "Addition": "Café seating area",
}
STATUSES = ("Closed", "Closed", "Closed", "Finaled", "Expired", "Issued", "In Review")
BUSY_PARCEL_PERMITS = 12


@dataclass(frozen=True)
class Parcel:
    """`id` has 12 digits and begins with the county's `code`."""

    id: str
    address: str
    city: str
    usage: str
    owner: str


@dataclass(frozen=True)
class Inspection:
    type: str
    result: str
    on: date


@dataclass(frozen=True)
class Fee:
    amount: int
    paid: bool


@dataclass(frozen=True)
class Permit:
    """A `draft` was never submitted: Accela lists it with no status and no link."""

    serial: int
    number: str
    parcel: str
    address: str
    owner: str
    type: str
    status: str
    opened: date
    issued: date | None
    description: str
    valuation: int
    contractor: str
    license: str
    inspections: tuple[Inspection, ...]
    fees: tuple[Fee, ...]
    related: tuple[str, ...]
    draft: bool = False
    owner_phone: str = "(239) 555-0142"
    owner_email: str = "pat.at.home@example.org"


@dataclass(kw_only=True)
class County:
    """`permits` permits opened from `first_day` to `last_day`, ever more a day, on `parcels`.

    A third of the parcels have none, or more if there are few permits. Parcel 0 is the busy one:
    given 100 permits or more, it has over a page of them. Lists of permits are oldest first.
    """

    seed: int = 1
    parcels: int = 30
    permits: int = 100
    first_day: date = date(2015, 1, 1)
    last_day: date = date(2025, 12, 31)
    code: str = "10"
    city: str = "Sandpiper"
    _changed: dict[int, Permit] = field(default_factory=dict, init=False, repr=False)
    _added: int = field(default=0, init=False, repr=False)

    def parcel(self, index: int) -> Parcel:
        address = f"{100 + index // len(STREETS)} {STREETS[index % len(STREETS)]}"
        owner = f"PAT {FAMILIES[(index + self.seed) % len(FAMILIES)]}"
        usage = USAGES[index % len(USAGES)]
        return Parcel(f"{self.code}{index:010}", address, self.city, usage, owner)

    def all_parcels(self) -> Iterator[Parcel]:
        return map(self.parcel, range(self.parcels))

    def all_permits(self) -> Iterator[Permit]:
        return map(self.permit, range(self.permits + self._added))

    def changed_permits(self) -> list[Permit]:
        """Those that have been added or altered."""
        return list(self._changed.values())

    def by_parcel(self, parcel: str) -> list[Permit]:
        return [self.permit(serial) for serial in self.serials_on(parcel)]

    def by_dates(self, first: date, last: date) -> list[Permit]:
        return [self.permit(serial) for serial in self.serials_between(first, last)]

    def by_number(self, number: str) -> Permit | None:
        match = re.fullmatch(rf"\d\d(?:TMP)?-{self.code}(\d{{6,9}})", number)
        permit = self.find(int(match[1])) if match else None
        return permit if permit and permit.number == number else None

    def add(self, parcel: str, opened: date, **facts: Any) -> Permit:
        """A new permit. `facts` are fields of `Permit`, such as `status` or `draft`."""
        index = self._index_of(parcel)
        if index is None:
            raise ValueError(f"the county has no parcel {parcel}")
        serial = self.permits + self._added
        permit = replace(self._invent(serial, index, opened), **facts)
        if permit.draft:
            permit = replace(permit, number=permit.number.replace("-", "TMP-"), status="")
        self._changed[serial] = permit
        self._added += 1
        return permit

    def change(self, number: str, **facts: Any) -> Permit:
        """Alter a permit, as with `status="Closed"`."""
        permit = self.by_number(number)
        if permit is None or facts.keys() & {"serial", "number", "parcel", "opened"}:
            raise ValueError("only a known permit can change, and not its number, parcel or date")
        self._changed[permit.serial] = replace(permit, **facts)
        return self._changed[permit.serial]

    def find(self, serial: int) -> Permit | None:
        return self.permit(serial) if 0 <= serial < self.permits + self._added else None

    def permit(self, serial: int) -> Permit:
        return self._changed.get(serial) or self._invent(
            serial, self._parcel_of(serial), self._day_of(serial)
        )

    def serials_on(self, parcel: str) -> list[int]:
        index = self._index_of(parcel)
        if index is None:
            return []
        slot = -(-index * self._slots // self.parcels)
        candidates = {*range(slot, self.permits, self._slots), *self._busy}
        invented = (serial for serial in candidates if self._parcel_of(serial) == index)
        return self._in_order(invented, (p for p in self._additions() if p.parcel == parcel))

    def serials_between(self, first: date, last: date) -> list[int]:
        serials = range(self.permits)
        start = bisect_left(serials, first, key=self._day_of)
        end = bisect_right(serials, last, key=self._day_of)
        added = (permit for permit in self._additions() if first <= permit.opened <= last)
        return self._in_order(serials[start:end], added)

    def serials_at(self, house: str, street: str) -> list[int]:
        """For the street whose name, without direction or suffix, begins with `street`."""
        names = [name.split()[-2] for name in STREETS]
        places = [place for place, name in enumerate(names) if name.startswith(street.upper())]
        if not (places and street and house.isdecimal()):
            return []
        return self.serials_on(self.parcel((int(house) - 100) * len(STREETS) + places[0]).id)

    @property
    def _slots(self) -> int:
        """How many parcels have permits."""
        return max(1, min(self.permits, self.parcels * 2 // 3))

    @property
    def _busy(self) -> range:
        return range(0, self.permits, max(8, self.permits // BUSY_PARCEL_PERMITS))

    def _parcel_of(self, serial: int) -> int:
        return 0 if serial in self._busy else serial % self._slots * self.parcels // self._slots

    def _index_of(self, parcel: str) -> int | None:
        match = re.fullmatch(rf"{self.code}(\d{{10}})", parcel)
        return int(match[1]) if match and int(match[1]) < self.parcels else None

    def _day_of(self, serial: int) -> date:
        days = (self.last_day - self.first_day).days + 1
        return self.first_day + timedelta(int(days * (serial / self.permits) ** 0.8))

    def _additions(self) -> Iterator[Permit]:
        return map(self.permit, range(self.permits, self.permits + self._added))

    def _in_order(self, invented: Iterable[int], added: Iterable[Permit]) -> list[int]:
        days = {permit.serial: permit.opened for permit in added}
        return sorted([*invented, *days], key=lambda s: (days.get(s) or self._day_of(s), s))

    def _number(self, serial: int, opened: date) -> str:
        return f"{opened:%y}-{self.code}{serial:06}"

    def _invent(self, serial: int, index: int, opened: date) -> Permit:
        random, parcel = Random(self.seed * 10**9 + serial), self.parcel(index)
        kind, status = random.choice(tuple(WORKS)), random.choice(STATUSES)
        builder = random.randrange(len(BUILDERS))
        visits = 0 if status == "In Review" else random.choice((0, 1, 2, 3, 7))
        earlier = serial - self._slots
        related = 0 <= earlier < self.permits and self._parcel_of(earlier) == index
        return Permit(
            serial=serial,
            number=self._number(serial, opened),
            parcel=parcel.id,
            address=parcel.address,
            owner=parcel.owner,
            type=kind,
            status=status,
            opened=opened,
            issued=None if status == "In Review" else opened + timedelta(7),
            description=WORKS[kind],
            valuation=random.randrange(5, 900) * 100,
            contractor=BUILDERS[builder],
            license=f"CGC15{builder:05}",
            inspections=tuple(
                Inspection(
                    f"{101 + n} {kind}", "Fail" if n % 3 else "Pass", opened + timedelta(9 + n)
                )
                for n in range(visits)
            ),
            fees=tuple(
                Fee(25 + 250 * n, paid=status != "In Review")
                for n in range(random.choice((0, 1, 2, 2, 6)))
            ),
            related=(self._number(earlier, self._day_of(earlier)),) if related else (),
        )
