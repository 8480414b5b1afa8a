"""What two agencies' contacts, trade and names each say of their being one office."""

import re

from ari_common.model.brands import brand_of
from ari_processor.linking.evidence import REPLACED, Evidence, Strength, those_true, was_replaced
from ari_processor.linking.franchises import Franchises
from ari_processor.linking.offices import (
    Likeness,
    Office,
    are_branches,
    are_neighbours,
    elsewhere,
    has_one_door,
    is_near,
    is_one_building,
    likeness,
    may_be_two_surnames,
)

PHONE, EMAIL, ADDRESS, SPOT = "one phone", "one email", "one street address", "one spot on the map"
_WEBSITE = "one website"
STAFF, _SALES, _SUBURB = "the same staff", "the same sales", "a suburb in common"
_NO_LANDLINE = "+611", "+614"
_UPSTAIRS = re.compile(r"\b(?:level|lvl|l ?\d|floor|suite|ste)", re.IGNORECASE)
_OTHER_NAMES = ("other names",)
_NAMES = {
    Likeness.SAME: ("the very same name",),
    Likeness.ALIKE: ("a like name",),
    Likeness.EXTENDS: ("a like name",),
    Likeness.AKIN: ("part of a name",),
    Likeness.NONE: (),
}


class Pairing:
    """`sales` is how many both report."""

    def __init__(self, one: Office, other: Office, franchises: Franchises, sales: int) -> None:
        self._one, self._other, self._franchises, self._sales = one, other, franchises, sales
        self.alike = likeness(one, other)
        self._elsewhere = elsewhere(one, other)
        self._contacts = those_true(
            {
                PHONE: one.phone and one.phone == other.phone,
                EMAIL: one.email and one.email == other.email,
                ADDRESS: is_one_building(one, other),
                SPOT: is_near(one, other),
                _WEBSITE: any(one.website) and one.website == other.website and not self._elsewhere,
            }
        )
        self._is_there = ADDRESS in self._contacts or SPOT in self._contacts

    def evidence(self) -> Evidence | None:
        found = filter(None, (self._by_contacts(), self._by_trade(), self._by_name()))
        return max(found, key=lambda evidence: evidence.strength, default=None)

    def _by_contacts(self) -> Evidence | None:
        if not self._contacts:
            return None
        is_alike = self.alike >= Likeness.ALIKE
        doubts = self._doubts_of_a_like_name() if is_alike else self._doubts_of_other_names()
        return None if doubts is None else self._found(Strength.STRONG, self._contacts, doubts)

    def _doubts_of_a_like_name(self) -> tuple[str, ...]:
        """A franchise may share a phone, and have two offices side by side."""
        one, other, is_bare = self._one, self._other, self._is_bare()
        is_one_suburb = one.place and one.place == other.place
        may_have_moved = is_one_suburb or (are_neighbours(one, other) and not is_bare)
        is_any_office = is_bare or not (self.alike == Likeness.SAME or is_one_suburb)
        (host, path), (other_host, other_path) = one.website, other.website
        is_other_page = host == other_host and path and other_path and path != other_path
        has_two_phones = one.phone and other.phone and one.phone != other.phone
        is_other_suite = one.street and other.street and not self._is_one_suite()
        is_other_firm = self.alike < Likeness.SAME and (self._has_other_sites() or is_other_suite)
        is_one_page = _WEBSITE in self._contacts and path
        is_only_near = SPOT in self._contacts and {*self._contacts} <= {SPOT, _WEBSITE}
        doubts = {
            "a bare brand": is_bare and is_only_near and not is_one_page,
            "other offices may have that contact": (
                is_any_office and not (self._is_there or self._has_one_line() or is_one_page)
            ),
            "other phones, and other web pages or suites": (
                (is_other_page and has_two_phones) or (is_other_firm and self._has_other_phones())
            ),
        }
        moved = self._has_one_line() and may_have_moved
        return (() if moved else self._elsewhere) + those_true(doubts)

    def _doubts_of_other_names(self) -> tuple[str, ...] | None:
        """None if they are different. Firms share buildings, and a number may be given anew."""
        reached = {PHONE, EMAIL}.intersection(self._contacts)
        is_branch = are_branches(self._one, self._other)
        is_akin = self.alike and not is_branch
        if self._is_one_brand_at_one_door() or (is_akin and self._has_one_branch_s_address()):
            return ()
        if self._is_there and reached:
            is_own = EMAIL in reached or is_akin or self._is_one_shop()
            return () if is_own else _OTHER_NAMES
        if is_branch or (self._elsewhere and not are_neighbours(self._one, self._other)):
            return None
        is_online = EMAIL in reached or _WEBSITE in self._contacts
        if is_online and self._has_one_line() and not self._are_two_firms():
            return self._elsewhere
        is_close = ADDRESS in self._contacts or (self._has_one_line() and not self._elsewhere)
        if self.alike == Likeness.EXTENDS:
            is_sure = is_close and not (self._is_bare() or self._has_other_phones())
            return () if is_sure else _OTHER_NAMES
        if (
            self.alike
            and (self._has_one_line() or EMAIL in reached)
            and self._is_at_most_one_place()
        ):
            return ()
        is_telling = (ADDRESS in self._contacts and self.alike) or _WEBSITE in self._contacts
        return _OTHER_NAMES if is_telling or self._has_one_line() or EMAIL in reached else None

    def _by_trade(self) -> Evidence | None:
        """People move, and two offices may share a sale, so the less alike the more it takes."""
        one, other, sales = self._one, self._other, self._sales
        staff = self._staff()
        if not (staff or sales) or not self._may_share_a_state():
            return None
        fewer = min(len(one.staff), len(other.staff))
        is_one_book = sales > 0 and 2 * sales >= min(one.sales, other.sales)
        is_most = is_one_book or 0 < fewer <= 2 * staff
        is_named = self.alike >= Likeness.EXTENDS and not are_branches(one, other)
        if is_named and not self._elsewhere:
            is_plain = self.alike >= Likeness.ALIKE and not self._is_bare()
            is_sure = is_plain or is_one_book or 0 < fewer <= 3 * staff
        else:
            is_sure = self._has_moved_or_rebranded(staff) or self._is_one_book_by_two_names()
        if not (is_sure or (is_most and (is_named or staff + sales > 1))):
            return None
        strength = Strength.GOOD if is_named and not self._elsewhere else Strength.FAIR
        reasons = self._contacts + those_true({STAFF: staff, _SALES: sales})
        return self._found(strength, reasons, () if is_sure else self._elsewhere or _OTHER_NAMES)

    def _has_moved_or_rebranded(self, staff: int) -> bool:
        """A team that leaves to found a firm keeps neither the name nor the phone nor the door."""
        one, other = self._one, self._other
        fewer, more = sorted((len(one.staff), len(other.staff)))
        if not staff or one.is_listed_beside(other):
            return False
        if PHONE in self._contacts and self._is_there:
            return 2 * staff >= fewer
        has_gone = one.is_retired or other.is_retired
        is_kept = (
            self.alike >= Likeness.ALIKE or self._has_one_line() or (self._is_there and has_gone)
        )
        return is_kept and 2 * staff > more and (staff > 1 or has_gone)

    def _is_one_book_by_two_names(self) -> bool:
        """Most of the sales of both, which is more than two offices ever share."""
        one, other = self._one, self._other
        are_two = self._elsewhere or are_branches(one, other) or one.is_listed_beside(other)
        return not are_two and 2 * self._sales > max(one.sales, other.sales, 4)

    def _by_name(self) -> Evidence | None:
        one, other = self._one, self._other
        if self.alike < Likeness.EXTENDS or not self._may_share_a_state():
            return None
        is_exact, has_mention = self.alike == Likeness.SAME, one.is_mention or other.is_mention
        if is_exact and one.source == other.source and not self._franchises.has_namesakes(one):
            if has_mention:
                return self._found(Strength.GOOD, ("one source",))
            if was_replaced(one, other) and not self._is_bare():
                return self._found(Strength.FAIR, (REPLACED,))
        is_bare = self._is_bare() and not self._names_its_branch()
        if one.places.isdisjoint(other.places) and not (
            is_exact and self._is_named_for_its_suburb()
        ):
            # A shop on a boundary may be given in either suburb.
            is_next_door = one.place and other.place and are_neighbours(one, other)
            may_be_there = not self._elsewhere or has_one_door(one, other) or is_next_door
            is_telling = self.alike >= Likeness.ALIKE and may_be_there and not is_bare
            return self._found(Strength.FAIR, (), ("no suburb in common",)) if is_telling else None
        if self.alike == Likeness.EXTENDS and (
            is_bare or self._elsewhere or are_branches(one, other)
        ):
            return None
        is_enough = is_exact or self._is_a_word_for_the_other() or self._is_one_name_in_two_lists()
        doubts = those_true({"the names differ": not is_enough, "a bare brand": is_bare})
        strength = Strength.GOOD if is_exact else Strength.FAIR
        return self._found(strength, (_SUBURB,), self._elsewhere + doubts)

    def _found(
        self, strength: Strength, reasons: tuple[str, ...], doubts: tuple[str, ...] = ()
    ) -> Evidence:
        return Evidence(
            Strength.UNSURE if doubts else strength, _NAMES[self.alike] + reasons, doubts
        )

    def _is_a_word_for_the_other(self) -> bool:
        """As a sale may word an office that a list has, unless its staff say otherwise."""
        one, other = self._one, self._other
        has_other_staff = min(len(one.staff), len(other.staff)) > 1 and not self._staff()
        is_like = self.alike == Likeness.ALIKE and not may_be_two_surnames(one, other)
        return is_like and one.is_mention != other.is_mention and not has_other_staff

    def _is_one_name_in_two_lists(self) -> bool:
        """But for the words of the trade, with nothing else to tell two firms by."""
        one, other = self._one, self._other
        # Smith Realty and Smith Property may be two, but not Smith Property and its Group.
        adds_a_word = one.letters in other.letters or other.letters in one.letters
        is_telling = adds_a_word or max(len(one.stem), len(other.stem)) > 1
        is_one_name = is_telling and "".join(one.stem) == "".join(other.stem)
        is_alias = one.words in other.aliases or other.words in one.aliases
        return (is_one_name or is_alias) and not self._differ_in_more_than_name()

    def _has_one_branch_s_address(self) -> bool:
        """Its own page of a brand's site, or a mailbox that is named for its suburb."""
        one, other = self._one, self._other
        box, places = one.email.partition("@")[0], one.place_words | other.place_words
        is_its_box = EMAIL in self._contacts and places and all(word in box for word in places)
        is_its_page = _WEBSITE in self._contacts and one.website[1]
        are_two = self._elsewhere or self._has_other_phones() or self._are_two_firms()
        return bool(is_its_box or is_its_page) and not are_two

    def _is_one_shop(self) -> bool:
        """With one line, under a new name. Firms in serviced offices share a reception upstairs."""
        one, other = self._one, self._other
        doors = " ".join(each.profile.get("street_address") or "" for each in (one, other))
        are_two = self._are_two_firms() or _UPSTAIRS.search(doors)
        return self._is_one_door() and self._has_one_line() and not are_two

    def _are_two_firms(self) -> bool:
        """One source gives both, or they have nobody in common."""
        one, other = self._one, self._other
        return one.source == other.source or bool(one.staff and other.staff and not self._staff())

    def _differ_in_more_than_name(self) -> bool:
        return self._are_two_firms() or self._has_other_phones() or self._has_other_sites()

    def _is_one_door(self) -> bool:
        return ADDRESS in self._contacts and self._is_one_suite()

    def _has_other_sites(self) -> bool:
        return len({self._one.website[0], self._other.website[0]} - {""}) > 1

    def _is_one_suite(self) -> bool:
        ours, theirs = self._one.street, self._other.street
        return bool(ours and theirs and (ours.unit, ours.lot) == (theirs.unit, theirs.lot))

    def _is_one_brand_at_one_door(self) -> bool:
        """An office may be named for its suburb, and for its district."""
        if not self._is_one_door() or self._differ_in_more_than_name():
            return False
        brand = brand_of(self._one.name, {})
        return brand is not None and brand == brand_of(self._other.name, {})

    def _staff(self) -> int:
        return len(self._one.staff & self._other.staff)

    def _is_bare(self) -> bool:
        return self._franchises.is_bare(self._one) or self._franchises.is_bare(self._other)

    def _has_one_line(self) -> bool:
        phone = self._one.phone if PHONE in self._contacts else None
        return bool(phone and not self._franchises.is_switchboard(phone))

    def _is_at_most_one_place(self) -> bool:
        """One of them gives no door, so nothing says that there are two."""
        has_two_doors = self._one.street and self._other.street
        return not (has_two_doors or self._elsewhere or self._one.is_listed_with(self._other))

    def _has_other_phones(self) -> bool:
        """An office may have a mobile or a 1300 number as well as its landline."""
        ours, theirs = self._one.phone, self._other.phone
        if not (ours and theirs) or ours == theirs:
            return False
        return ours.startswith(_NO_LANDLINE) == theirs.startswith(_NO_LANDLINE)

    def _may_share_a_state(self) -> bool:
        ours, theirs = self._one.states, self._other.states
        return not (ours and theirs and ours.isdisjoint(theirs))

    def _is_named_for_its_suburb(self) -> bool:
        return any(o.place and o.place_words < set(o.words) for o in (self._one, self._other))

    def _names_its_branch(self) -> bool:
        """One may give "Ray White Bondi" for what the other has as Ray White, in Bondi."""
        both = (self._one, self._other), (self._other, self._one)
        return any(b.place and b.place_words <= set(a.words) for a, b in both)
