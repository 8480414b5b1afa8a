"""Two sales are one if they have one address and suburb, and were sold within a month.

Two listings that are both on the market need only the address. A sale whose address is hidden is
one with a sale by the same agency in that suburb on that day.
"""

from collections.abc import Iterable, Iterator
from datetime import date

from ari_common.model.addresses import Street
from ari_common.model.clusters import Pair
from ari_processor.linking.evidence import Evidence, Record, Rules, Strength, pairs_sharing

_MONTH_DAYS = 31


class Property(Record, frozen=True, kw_only=True):
    """`offer` is its status and its type, and `agency` is the same for agencies that are one."""

    is_from_feed: bool
    agency: str
    street: Street | None
    offer: str
    bedrooms: float | None
    sold_date: date | None


class ListingRules(Rules):
    """For the listings of one suburb."""

    def __init__(self, listings: Iterable[Property]) -> None:
        self.records: dict[str, Property] = {listing.id: listing for listing in listings}

    def candidates(self) -> Iterator[Pair]:
        for keys_of in (_addresses, _days):
            yield from pairs_sharing(self.records.values(), keys_of, lambda p: f"{p.sold_date}"[:4])

    def compare(self, first: str, second: str) -> Evidence | None:
        if self.are_apart(first, second):
            return None
        if self.records[first].street and self.records[second].street:
            return Evidence(Strength.STRONG, ("one address",))
        return Evidence(Strength.WEAK, ("one agency and day",))

    def are_apart(self, first: str, second: str) -> bool:
        one, other = self.records[first], self.records[second]
        is_one_origin = (one.source, one.is_from_feed) == (other.source, other.is_from_feed)
        days = abs(one.sold_date - other.sold_date).days if one.sold_date and other.sold_date else 0
        if days > _MONTH_DAYS:
            return True
        if not (one.street and other.street):
            return is_one_origin or len({one.bedrooms, other.bedrooms} - {None}) > 1
        is_one_home = (
            one.street.is_building_of(other.street) and one.street.unit == other.street.unit
        )
        # A CRM sends a home that is listed again under a new id.
        return not is_one_home or (is_one_origin and not one.is_from_feed)


def _addresses(listing: Property) -> list[str]:
    street = listing.street
    return (
        [f"{listing.offer} {street.unit}/{n} {street.name}" for n in street.numbers]
        if street
        else []
    )


def _days(listing: Property) -> list[str]:
    return [f"{listing.offer} {listing.agency} {listing.sold_date}"] if listing.sold_date else []
