"""What a portal said about one permit. Events carry these, so only add optional fields.

All text is on one line, bounded and fit for Postgres. What a portal did not say is None or
empty. Money is in dollars, and always finite.
"""

from collections.abc import Iterable, Iterator
from datetime import date

import msgspec
from msgspec import Struct, field

# Not from the clock, so that a page always reads the same. Databases write "none" as 1900-01-01.
_BELIEVED_YEARS = range(1901, 2100)
_BYTES_AN_EVENT = 200_000


def believed(day: date | None) -> date | None:
    """A date centuries away is a slip of the keyboard, or stands for no date."""
    return day if day and day.year in _BELIEVED_YEARS else None


class _Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    pass


class Contractor(_Record, frozen=True, kw_only=True):
    """`name` is the business, or the person where the portal names no business."""

    name: str
    person: str | None = None
    license_type: str | None = None
    license_number: str | None = None


class Inspection(_Record, frozen=True, kw_only=True):
    type: str
    result: str | None = None
    on: date | None = None
    inspector: str | None = None
    id: str | None = None


class Fee(_Record, frozen=True, kw_only=True):
    """Lines are not unique: one invoice often has several of the same amount."""

    amount: float
    paid: bool
    on: date | None = None
    invoice: str | None = None


class RelatedRecord(_Record, frozen=True, kw_only=True):
    number: str
    type: str | None = None
    opened: date | None = None


class People(_Record, frozen=True, kw_only=True):
    """Personal details, which no export may show.

    `fields` has every other value that may name or reach a private person: custom fields with
    labels like "Tenant Name", and contractors' addresses, phones and emails.
    """

    owner: str | None = None
    applicant: str | None = None
    fields: dict[str, str] = {}


class Permit(_Record, frozen=True, kw_only=True):
    """One record of one portal, where `number` identifies it.

    A search gives *hits*: permits with only what the list shows, and `detailed` false. Empty
    contractors, inspections, fees and related records mean "none" only once it is true.

    `parcel` is the parcel that the page shows, as written there. It may differ from the one that
    was asked for. `key` is the vendor's own id, if seen. `has_detail` is false where there is
    no more to fetch. `fields` has every custom or unknown value, by the portal's label.
    `mapped_type` and `mapped_status` are the publisher's own translations into BLDS's words.
    """

    number: str
    key: str | None = None
    url: str | None = None
    has_detail: bool = True
    detailed: bool = False
    type: str | None = None
    status: str | None = None
    mapped_type: str | None = None
    mapped_status: str | None = None
    opened: date | None = None
    issued: date | None = None
    expires: date | None = None
    completed: date | None = None
    address: str | None = None
    parcel: str | None = None
    description: str | None = None
    valuation: float | None = None
    contractors: tuple[Contractor, ...] = ()
    inspections: tuple[Inspection, ...] = ()
    fees: tuple[Fee, ...] = ()
    related: tuple[RelatedRecord, ...] = ()
    fields: dict[str, str] = {}
    people: People = field(default_factory=People)


def in_parts(permits: Iterable[Permit]) -> Iterator[list[Permit]]:
    """Each of which fits an event."""
    part: list[Permit] = []
    size = 0
    for permit in permits:
        part.append(permit)
        if (size := size + len(msgspec.json.encode(permit))) > _BYTES_AN_EVENT:
            yield part
            part, size = [], 0
    if part:
        yield part
