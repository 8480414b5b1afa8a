"""The signs, over a whole table of permits, that a column has been misunderstood."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ari_common.model.permits.records import Permit
from ari_sources.files.dates import Dates
from ari_sources.permits.columns import HOUSE_NUMBER
from ari_sources.permits.headings import SOMEONES, STREET, is_usual
from ari_sources.permits.values import is_personal_label

_STREET_PART = re.compile(
    r"^(street|str?[ _]|house|hse)|dir(ection)?$|(?<!unit.)(prefix|suffix|sfx)$", re.IGNORECASE
)
_HOUSE_HEADING = re.compile(
    r"house|hse|street|addr|civic|situs|^st|^(number|num|nbr|no|#)\W*$", re.IGNORECASE
)
_ONLY_A_HOUSE = re.compile(r"\d{1,6}(\.00?|[ -]?[A-Z]|-\d{1,6}| 1/2)?", re.IGNORECASE)


class Doubts:
    """`places` are the columns of each field. `labels` are the headings as they are meant."""

    def __init__(
        self, headings: list[str], labels: list[str], places: Mapping[str, list[int]], dates: Dates
    ) -> None:
        self._headings, self._labels, self._places, self._dates = headings, labels, places, dates
        read = {i for found in places.values() for i in found}
        self._unread = {i: heading for i, heading in enumerate(headings) if i not in read}
        self._street = [places[part][0] for part in ("address", *STREET) if part in places]
        self._parcel_lengths: set[int] = set()
        self._has_zero_first = False
        self._issued_first = Counter[bool]()
        self._is_numbered = Counter[bool]()
        self._holds_houses = {
            i: Counter[bool]() for i in self._unread if headings[i] and self._may_be_house(i)
        }

    def see(self, permits: Sequence[Permit], columns: Sequence[Sequence[str]]) -> None:
        parcels = [p.parcel for p in permits if p.parcel and p.parcel.isdigit()]
        self._parcel_lengths.update(map(len, parcels))
        self._has_zero_first |= min(parcels, default="").startswith("0")
        self._issued_first.update(p.issued < p.opened for p in permits if p.issued and p.opened)
        addresses = [permit.address for permit in permits if permit.address]
        self._is_numbered.update(map(bool, map(HOUSE_NUMBER.match, addresses)))
        for i, counts in self._holds_houses.items():
            counts.update(map(bool, map(_ONLY_A_HOUSE.fullmatch, filter(None, columns[i]))))

    @property
    def unread_house_numbers(self) -> list[str]:
        """The headings of the columns that seem to have the numbers which most streets lack."""
        if "house_number" in self._places or self._is_numbered[True] >= self._is_numbered[False]:
            return []
        return [self._headings[i] for i, it in self._holds_houses.items() if it[True] > it[False]]

    def notes(self) -> Iterator[str]:
        if assumption := self._dates.assumption:
            yield assumption
        if len(self._parcel_lengths) > 1 and not self._has_zero_first:
            yield "parcels differ in length and none begins with 0; zeros may have been dropped"
        if self._issued_first[True] > self._issued_first[False]:
            heading = self._headings[self._places["opened"][0]]
            yield (
                f"{heading}: taken for the day that a permit was opened, though most were issued "
                "before it. To leave it out, give --column opened="
            )
        yield from self._address_notes()

    def _address_notes(self) -> Iterator[str]:
        if theirs := [
            heading for i, heading in self._unread.items() if SOMEONES in self._labels[i]
        ]:
            yield (
                f"{', '.join(theirs)}: taken for the address of the person or business before "
                "it, not the site's. If it is the site's, name each column with --column"
            )
        if "street" in self._places and "address" not in self._places:
            near = range(min(self._street) - 2, max(self._street) + 3)
            if beside := [
                h for i, h in self._unread.items() if i in near and _STREET_PART.search(h)
            ]:
                yield (
                    f"{', '.join(beside)}: left out of the address. If it is a part of it, name it "
                    f"with --column, as one of {', '.join(STREET)}"
                )
        if self._is_numbered[False] > self._is_numbered[True]:
            yield (
                "most addresses have no house number. If a column holds it, name it with "
                "--column house_number=HEADER"
            )

    def _may_be_house(self, i: int) -> bool:
        """By its heading, or by standing just before the street."""
        label = self._labels[i]
        is_likely = _HOUSE_HEADING.search(label) or i + 1 == min(self._street, default=0)
        return bool(is_likely) and not (is_personal_label(label) or is_usual(label))
