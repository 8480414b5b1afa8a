"""Which of the postcodes that sources give for one name in one state are one suburb."""

from collections.abc import Iterable
from typing import NamedTuple

from ari_common.model.postcodes import is_mail_only, state_of

# Parramatta 2150 has its boxes at 2124. Seven in eight true namesakes are further apart than this.
_NEARBY_POSTCODES = 30
_NEARBY_DEGREES = 0.1
# A slip is in at most this many records, or in one for each so many of the right postcode's.
_FEW_RECORDS = 2
_RECORDS_A_SLIP = 20


class Namesake(NamedTuple):
    """A suburb with one postcode or none. `records` are the offices and sales that give it so.

    `authority` is 0 unless a list has it. `since` orders those that have had a page.
    """

    postcode: str | None
    state: str
    authority: int = 0
    population: int = 0
    records: int = 0
    sales: int = 0
    is_searched: bool = False
    position: tuple[float, float] | None = None
    since: int | None = None

    @property
    def is_placed(self) -> bool:
        """A box's postcode, or another state's, does not say where the suburb is."""
        if not self.postcode or is_mail_only(self.postcode):
            return False
        return self.authority > 0 or state_of(self.postcode) in (None, self.state)

    @property
    def is_used(self) -> bool:
        return self.records > 0 or self.is_searched


def suburbs_among(namesakes: Iterable[Namesake]) -> list[list[Namesake]]:
    """Each suburb's namesakes, with the one whose postcode is shown first. Order plays no part."""
    suburbs: list[list[Namesake]] = []
    unplaced = []
    for one in sorted(namesakes, key=_precedence):
        if not one.is_placed:
            unplaced.append(one)
        elif same := next((suburb for suburb in suburbs if _is_same(suburb[0], one)), None):
            same.append(one)
        else:
            suburbs.append([one])
    if unplaced and (home := _home_of(unplaced, suburbs)):
        home += unplaced
    elif unplaced:
        suburbs.append(unplaced)
    return suburbs


def oldest(suburb: list[Namesake]) -> Namesake:
    """The one that gives the page its id: the first to have had a page, or else the best."""
    return min(suburb, key=lambda one: (one.since is None, one.since))


def _precedence(one: Namesake) -> tuple[object, ...]:
    """An office may give its box's postcode, so sales settle a tie."""
    weight = -one.authority, -one.population, -one.records, -one.sales
    return not one.is_placed, one.postcode is None, weight, one.postcode


def _is_same(main: Namesake, other: Namesake) -> bool:
    if main.position and other.position:
        apart = (abs(a - b) for a, b in zip(main.position, other.position, strict=True))
        return max(apart) < _NEARBY_DEGREES
    right, given = main.postcode or "", other.postcode or ""
    if abs(int(right) - int(given)) < _NEARBY_POSTCODES:
        return True
    is_rare = other.records <= max(_FEW_RECORDS, main.records // _RECORDS_A_SLIP)
    is_outweighed = main.authority > 0 or main.records > other.records or right[:2] == given[:2]
    return not other.authority and is_rare and is_outweighed and _is_typo(right, given)


def _is_typo(right: str, given: str) -> bool:
    """One wrong digit, or two neighbours swapped."""
    swaps = (right[:i] + right[i + 1] + right[i] + right[i + 2 :] for i in range(len(right) - 1))
    return sum(a != b for a, b in zip(right, given, strict=False)) == 1 or given in swaps


def _home_of(unplaced: list[Namesake], suburbs: list[list[Namesake]]) -> list[Namesake] | None:
    """The only suburb that they can mean. Of several, none, unless no figure is at stake."""
    likely = [suburb for suburb in suburbs if any(one.is_used for one in suburb)] or suburbs
    if len(likely) > 1 and any(one.is_used for one in unplaced):
        return None
    # Their address may be that of the oldest page, which must keep it.
    return min(likely, key=lambda s: (oldest(s).since is None, oldest(s).since), default=None)
