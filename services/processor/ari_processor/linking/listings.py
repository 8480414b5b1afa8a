"""Two reports are of one sale by their address, date and price, in one source or in two."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import starmap
from typing import Any

from rapidfuzz.distance import OSA

from ari_common.model.addresses import Street, street_of
from ari_common.model.keys import SPELL_DAYS, key_of_spell
from ari_common.model.places import place_of
from ari_processor.linking.evidence import Evidence, Rank, Record, Rules, Strength, those_true
from ari_processor.linking.ties import ELSEWHERE, Nearness
from ari_processor.linking.workplaces import Workplaces

ADDRESS, PRICE, AGENCY = "one address", "one price", "one agency"
_OTHER_PRICES, _OTHER_HOMES = "other prices", "the addresses differ"

# One source may give the day of the contract, and another that of the settlement.
_MONTH_DAYS, _SETTLEMENT_DAYS = 31, 120
_SLIP_DAYS = 3
# As between $1,035,000 and $1.04m.
_ROUNDING = 0.005
# How far a price on the same day may have been mended: surely, and perhaps.
_MENDING, _SLIP = 0.03, 0.15


class Property(Record, frozen=True, kw_only=True):
    """A sale, or without a `sold_date` a live listing, which was `listed_on` or before.

    `kind` is house, unit or its own type. One that `withholds` lacks its price or its address.
    A hidden address may still have the keys `home`, `other_home` and `door`.
    """

    is_from_feed: bool = False
    agency: str
    place: str | None
    street: Street | None
    is_rental: bool = False
    kind: str | None = None
    bedrooms: float | None = None
    price: int | None = None
    sold_date: date | None = None
    listed_on: date | None = None
    withholds: bool = False
    home: int | None = None
    other_home: int | None = None
    door: int | None = None
    spell: int | None = None

    @property
    def is_addressed(self) -> bool:
        return bool(self.street and self.place)

    @property
    def has_agency(self) -> bool:
        """One that names none has its own id there."""
        return self.agency != self.id

    @property
    def homes(self) -> set[int]:
        return {key for key in (self.home, self.other_home) if key is not None}

    @property
    def origin(self) -> tuple[str, bool]:
        return self.source, self.is_from_feed


def listing(address: str | None, suburb_id: str | None, **record: Any) -> Property:
    place = suburb_id and place_of(suburb_id)
    return Property(street=street_of(address), place=place, **record)


class ListingRules(Rules[Property]):
    def __init__(self, workplaces: Workplaces) -> None:
        super().__init__()
        self._workplaces = workplaces

    def held(self, record: Property) -> list[int]:
        return [key for key in (record.home, record.other_home, record.spell) if key is not None]

    def sought(self, record: Property) -> Iterator[int]:
        yield from record.homes
        if not record.sold_date:
            return
        for agency in self._workplaces.searched(record.agency):
            for days in (-SPELL_DAYS, 0, SPELL_DAYS):
                day = record.sold_date + timedelta(days)
                for withholds in {True, not record.withholds}:
                    yield key_of_spell(agency, day, withholds=withholds)

    def compare(self, first: str, second: str) -> Evidence | None:
        one, other = self.records[first], self.records[second]
        if one.is_rental != other.is_rental:
            return None
        if not (one.sold_date and other.sold_date):
            return _on_the_market(one, other) if _is_one_home(one, other) else None
        days = abs(one.sold_date - other.sold_date).days
        if _is_one_home(one, other):
            evidence = _at_one_address(one, other, days)
            # The key of a hidden address is that of the Street and of the Road.
            is_sure = (one.street and other.street) or _prices_agree(one, other)
            is_near = other.agency in self._workplaces.near(one.agency)
            if not evidence or is_sure or is_near or not (one.has_agency and other.has_agency):
                return evidence
            return Evidence(Strength.UNSURE, evidence.reasons, evidence.doubts or (ELSEWHERE,))
        if days > _MONTH_DAYS or _prices_agree(one, other, _ROUNDING if days else _SLIP) is False:
            return None
        if one.street and other.street:
            is_one_agency = other.agency in self._workplaces.near(one.agency)
            return _nearly_at_one_address(one, other, is_one_agency)
        return self._without_an_address(one, other, days)

    def rank(self, id: str) -> Rank:
        record = self.records[id]
        return record.firmness if record.is_addressed else Rank.VAGUE

    def are_apart(self, first: str, second: str) -> bool:
        evidence = self.compare(first, second)
        one, other = self.records[first], self.records[second]
        is_one_day = one.sold_date == other.sold_date
        return not evidence or (_prices_agree(one, other, _MENDING) is False and not is_one_day)

    def would_stand(self, first: str, second: str, reasons: tuple[str, ...]) -> bool:
        """A price that one source mends does not make a second sale."""
        evidence = self.compare(first, second)
        return ADDRESS in reasons and bool(evidence and evidence.doubts == (_OTHER_PRICES,))

    def are_parted(self, first: str, second: str) -> bool:
        """A source that withholds an address gives that sale once."""
        one, other = self.records[first], self.records[second]
        is_vague = not (one.is_addressed and other.is_addressed)
        is_given_twice = one.origin == other.origin and not (one.is_retired or other.is_retired)
        return is_vague and is_given_twice and not self.compare(first, second)

    def _without_an_address(self, one: Property, other: Property, days: int) -> Evidence | None:
        nearness = self._workplaces.near(one.agency).get(other.agency, Nearness.NONE)
        traits = ((o.place, o.kind, o.bedrooms) for o in (one, other))
        if not nearness or any(map(_differ, *traits)):
            return None
        is_one_price = bool(_prices_agree(one, other))
        if one.origin == other.origin and not (is_one_price and (one.street or other.street)):
            return None
        reasons = those_true({AGENCY: True, "one day": not days, PRICE: is_one_price})
        if one.homes and other.homes:
            is_near = not one.homes.isdisjoint(other.homes)
            if not (is_near and is_one_price):
                is_telling = is_near or is_one_price or days <= _SLIP_DAYS
                return Evidence(Strength.UNSURE, reasons, (_OTHER_HOMES,)) if is_telling else None
        if _prices_agree(one, other) is False:
            return Evidence(Strength.UNSURE, reasons, ("no address", _OTHER_PRICES))
        if not is_one_price and (nearness < Nearness.BRAND or days > _SLIP_DAYS):
            return Evidence(Strength.UNSURE, reasons, ("no address",))
        return Evidence(Strength(Strength.FAIR + (not days) + is_one_price), reasons)


def _at_one_address(one: Property, other: Property, days: int) -> Evidence | None:
    agree = _prices_agree(one, other)
    if agree and days <= _SETTLEMENT_DAYS:
        return Evidence(Strength.STRONG, (ADDRESS, PRICE))
    # A home is not sold twice in a day, but a source may leave out the units of a block.
    if not days and (one.source == other.source or _prices_agree(one, other, _MENDING)):
        return Evidence(Strength.GOOD, (ADDRESS, "one day"))
    if days > (_MONTH_DAYS if agree is False else _SETTLEMENT_DAYS):
        return None
    doubts = those_true({_OTHER_PRICES: agree is False, "over a month apart": days > _MONTH_DAYS})
    if doubts:
        return Evidence(Strength.UNSURE, (ADDRESS,), doubts)
    return Evidence(Strength.FAIR if days else Strength.GOOD, (ADDRESS,))


def _nearly_at_one_address(one: Property, other: Property, is_one_agency: bool) -> Evidence | None:
    """A source may mistype the street, drop the unit, or name the next suburb."""
    ours, theirs = one.street, other.street
    if not (ours and theirs) or set(ours.numbers).isdisjoint(theirs.numbers):
        return None
    parts = (ours.unit, theirs.unit), (ours.side, theirs.side), (ours.lot, theirs.lot)
    if any(starmap(_differ, (*parts, (one.kind, other.kind)))):
        return None
    typos, is_one_price = OSA.distance(ours.name, theirs.name), _prices_agree(one, other)
    is_elsewhere = _differ(one.place, other.place)
    is_other_home = ours.unit != theirs.unit or _differ(ours.type, theirs.type)
    if typos + is_elsewhere + is_other_home > 1 or ours.numbers != theirs.numbers:
        return None
    reasons = those_true({"a like address": True, PRICE: is_one_price, AGENCY: is_one_agency})
    if not is_other_home and (is_one_price or (is_one_agency and not is_elsewhere)):
        return Evidence(Strength.FAIR, reasons)
    is_telling = is_one_price or one.withholds or other.withholds
    return Evidence(Strength.UNSURE, reasons, (_OTHER_HOMES,)) if is_telling else None


def _differ(one: object, other: object) -> bool:
    """What only one of them gives is no difference."""
    return bool(one and other and one != other)


def _on_the_market(one: Property, other: Property) -> Evidence | None:
    """A CRM sends a home that is listed again under a new id, and may never say that it sold."""
    sale, live = (one, other) if one.sold_date else (other, one)
    if not sale.sold_date:
        return Evidence(Strength.STRONG, (ADDRESS,))
    has_sold = not sale.is_retired and (not live.listed_on or sale.sold_date >= live.listed_on)
    return Evidence(Strength.RELATED, ("it has been sold",)) if has_sold else None


def _is_one_home(one: Property, other: Property) -> bool:
    ours, theirs = one.street, other.street
    if not (ours and theirs):
        return one.door is not None and one.door == other.door
    is_one_place = one.place is not None and one.place == other.place
    return is_one_place and ours.unit == theirs.unit and ours.is_building_of(theirs)


def _prices_agree(one: Property, other: Property, within: float = _ROUNDING) -> bool | None:
    """None if either is not known."""
    if not (one.price and other.price):
        return None
    return abs(one.price - other.price) <= within * max(one.price, other.price)
