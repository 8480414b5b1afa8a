"""What ties two records of people, and what that makes of them.

Living and erased people are weighed here alike. Only the finding of their ties differs.
"""

from enum import IntEnum
from typing import NamedTuple

from ari_processor.linking.evidence import REPLACED, Evidence, Strength, those_true
from ari_processor.linking.names import Likeness

NAME, MOBILE, EMAIL = "a like name", "one mobile", "one email"
SHARED, GENERATION = "others have that contact too", "only one is a junior or a senior"
OTHER_MOBILES, ELSEWHERE = "other mobiles", "other agencies"


class Nearness(IntEnum):
    """Of two workplaces. `AKIN` ones may be one, and a `BRAND` may stand for any of its offices."""

    NONE = 0
    STATE = 1
    AKIN = 2
    BRAND = 3
    OFFICE = 4


_REASONS = {
    Nearness.STATE: "one state",
    Nearness.AKIN: "agencies that may be one",
    Nearness.BRAND: "one brand",
    Nearness.OFFICE: "one agency",
}


class Ties(NamedTuple):
    """`contacts` are nobody else's.

    It `is_faint_enough` if a list has one, and a sale the other or another list more of it. With
    `is_local`, each of two offices works in the other's suburb.
    """

    likeness: Likeness
    nearness: Nearness = Nearness.NONE
    contacts: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    is_faint_enough: bool = False
    was_replaced: bool = False
    is_local: bool = False


def weigh(ties: Ties) -> Evidence | None:
    if ties.contacts:
        return _with_a_contact(ties)
    if not ties.likeness:
        return None
    return _as_colleagues(ties) if ties.nearness >= Nearness.AKIN else _elsewhere(ties)


def _with_a_contact(ties: Ties) -> Evidence:
    """Other names may follow a marriage, or be a relative's."""
    reasons = (*ties.contacts, *[_REASONS[Nearness.OFFICE]] * (ties.nearness == Nearness.OFFICE))
    if ties.likeness > Likeness.SUSPECT:
        return Evidence(Strength.STRONG, (NAME, *reasons))
    if ties.was_replaced:
        return Evidence(Strength.GOOD, (*reasons, REPLACED))
    return Evidence(Strength.UNSURE, reasons, ("other names",))


def _as_colleagues(ties: Ties) -> Evidence:
    least = Likeness.FAINT if ties.is_faint_enough else Likeness.LOOSE
    least = Likeness(least + (ties.nearness == Nearness.BRAND))
    doubts = those_true({"the names differ": ties.likeness < least}) + tuple(
        doubt for doubt in ties.doubts if doubt != SHARED
    )
    reasons = NAME, _REASONS[ties.nearness]
    if doubts or (ties.nearness == Nearness.AKIN and not ties.was_replaced):
        return Evidence(Strength.UNSURE, reasons, doubts or (ELSEWHERE,))
    is_exact = ties.likeness == Likeness.SAME and ties.nearness == Nearness.OFFICE
    return Evidence(Strength.GOOD if is_exact else Strength.FAIR, reasons)


def _elsewhere(ties: Ties) -> Evidence | None:
    """They may have moved."""
    if SHARED in ties.doubts:
        return Evidence(Strength.UNSURE, (NAME,), (ELSEWHERE, *ties.doubts))
    if not ties.nearness or ties.likeness < Likeness.CLOSE:
        return None
    reasons = NAME, _REASONS[ties.nearness]
    # The old office may keep the phone, and namesakes seldom succeed each other in one suburb.
    is_local = ties.is_local and ties.likeness == Likeness.SAME
    doubts = tuple(doubt for doubt in ties.doubts if not (is_local and doubt == OTHER_MOBILES))
    if ties.was_replaced:
        return Evidence(Strength.UNSURE if doubts else Strength.FAIR, (*reasons, REPLACED), doubts)
    return None if doubts else Evidence(Strength.UNSURE, reasons, (ELSEWHERE,))
