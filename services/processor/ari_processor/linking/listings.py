"""Two sales are one if they have one address and suburb, and were sold within a month.

Two listings that are both on the market need only the address.
"""

from collections.abc import Iterable, Iterator
from datetime import date

from ari_common.model.addresses import Street
from ari_common.model.clusters import Pair
from ari_processor.linking.evidence import Evidence, Record, Rules, Strength, pairs_sharing

_MONTH_DAYS = 31


class Property(Record, frozen=True, kw_only=True):
    """`origin` tells a source's feed from its spreadsheets. `offer` is its status and type."""

    origin: str
    street: Street
    offer: str
    sold_date: date | None


class ListingRules(Rules):
    """For the listings of one suburb."""

    def __init__(self, listings: Iterable[Property]) -> None:
        self.records: dict[str, Property] = {listing.id: listing for listing in listings}

    def candidates(self) -> Iterator[Pair]:
        return pairs_sharing(self.records.values(), _addresses, lambda p: f"{p.sold_date}"[:4])

    def compare(self, first: str, second: str) -> Evidence | None:
        return (
            None if self.are_apart(first, second) else Evidence(Strength.STRONG, ("one address",))
        )

    def are_apart(self, first: str, second: str) -> bool:
        one, other = self.records[first], self.records[second]
        days = abs(one.sold_date - other.sold_date).days if one.sold_date and other.sold_date else 0
        return one.origin == other.origin or days > _MONTH_DAYS


def _addresses(listing: Property) -> list[str]:
    street = listing.street
    return [f"{listing.offer} {street.unit}/{number} {street.name}" for number in street.numbers]
