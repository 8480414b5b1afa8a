"""Finds what ties one record of a person to another, or to a tombstone."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import product, starmap

from ari_common.model.clusters import Clusters, Pair, pair_of
from ari_common.model.keys import key_of, keys_at
from ari_processor.linking.erased import Erased, Recognised, Tombstone
from ari_processor.linking.evidence import (
    LARGEST_BLOCK,
    REPLACED,
    Evidence,
    Rank,
    Rules,
    Strength,
    those_true,
    was_replaced,
)
from ari_processor.linking.names import (
    Likeness,
    are_two_names,
    leaves_out,
    likeness,
    may_go_by,
    may_have_married,
)
from ari_processor.linking.people import (
    Person,
    are_a_team,
    are_two_generations,
    has_swapped_digits,
    have_other_mailboxes,
    hosts,
    is_enough_beside_a_shared_contact,
    is_one_person,
    may_be_renamed,
    people_among,
    share_a_full_mailbox,
)
from ari_processor.linking.ties import (
    EMAIL,
    GENERATION,
    MOBILE,
    NAME,
    OTHER_MOBILES,
    SHARED,
    Nearness,
    Ties,
    weigh,
)
from ari_processor.linking.workplaces import Workplaces

# A name that more offices in one state have is too common to suggest a move.
_MOST_NAMESAKES = 4
# As a couple share a mobile, or an office hands one on.
_FEW_SHARERS = 3
_SUSPECTED = Evidence(Strength.UNSURE, (NAME,), ("it was known before it seemed theirs",))


class AgentRules(Rules[Person | Tombstone]):
    def __init__(self, workplaces: Workplaces, erased: Erased) -> None:
        super().__init__()
        self.workplaces, self._erased = workplaces, erased
        # Rajesh and Ramesh are two, if one sale has them both.
        self.named_together: Collection[Pair] = ()
        self._recognised: dict[str, dict[str, Evidence]] = {}
        self._shared: dict[str, int] = {}
        self.add(erased.tombstones.values())

    def held(self, record: Person | Tombstone) -> Iterable[int]:
        return (record.keys[0], *record.keys[2:]) if isinstance(record, Person) else ()

    def sought(self, record: Person | Tombstone) -> Iterable[int]:
        if isinstance(record, Tombstone):
            return ()
        return [*_anywhere(record), *self._at_work(record)]

    def neighbours(self, record: Person | Tombstone) -> Iterator[str]:
        if isinstance(record, Tombstone):
            return
        blocks = (b for b in map(self.holders, _anywhere(record)) if len(b) <= LARGEST_BLOCK)
        for block in (*blocks, *map(self.holders, self._at_work(record))):
            yield from (other.id for other in block)
        yield from self._recognising(record)

    def disturbed_by(self, ids: Iterable[str]) -> set[str]:
        """A newcomer can make a contact a shared one, or a name a common one."""
        keys = {key for one in self.people(ids) for key in _anywhere(one)}
        return {holder.id for key in keys for holder in self.holders(key)}

    def compare(self, first: str, second: str) -> Evidence | None:
        match self.records[first], self.records[second]:
            case Person() as one, Person() as other:
                return weigh(self._ties(one, other))
            case (Person() as one, tombstone) | (tombstone, Person() as one):
                return self._recognising(one).get(tombstone.id)
        return None

    def rank(self, id: str) -> Rank:
        record = self.records[id]
        if not record.is_mention:
            return record.firmness
        assert isinstance(record, Person)
        if self._own_contacts(record):
            return Rank.REACHABLE
        return Rank.NAMED if len(record.name.given[0]) > 1 else Rank.VAGUE

    def are_apart(self, first: str, second: str) -> bool:
        one, other = self.records[first], self.records[second]
        if (evidence := self.compare(first, second)) and evidence.is_same:
            return False
        if isinstance(one, Tombstone) or isinstance(other, Tombstone):
            return isinstance(one, Person) or isinstance(other, Person)
        if self._own_contacts(one) & self._own_contacts(other):
            return are_two_generations(one.name, other.name)
        if one.is_mention or other.is_mention:
            return are_two_names(one.name, other.name) or bool(self._doubts(one, other))
        return likeness(one.name, other.name) <= Likeness.FAINT or bool(self._doubts(one, other))

    def are_opposed(self, first: str, second: str) -> bool:
        """People change their mobiles and mailboxes, but seldom their given names."""
        one, other = self.records[first], self.records[second]
        if isinstance(one, Person) and isinstance(other, Person):
            is_one = is_one_person(one, other) and not one.is_listed_beside(other)
            return not is_one and self.are_apart(first, second)
        return self.are_apart(first, second)

    def is_short_for(self, first: str, second: str) -> bool:
        match self.records[first], self.records[second]:
            case Person(name=short), Person(name=long):
                is_cut = len(short.family[0]) == 1 < len(long.family[0])
                is_less = is_cut or len(short.given[0]) < len(long.given[0])
                return is_less and likeness(short, long) > Likeness.SUSPECT
        return False

    def are_barred(self, first: str, second: str) -> bool:
        """No chain may erase someone whom the tombstone itself only suspects."""
        match self.records[first], self.records[second]:
            case (Person() as one, Tombstone() as other) | (Tombstone() as other, Person() as one):
                is_taken = any(evidence.is_same for evidence in self._recognising(one).values())
                return not (is_taken or self._erased.may_take(other, one, is_plain=False))
        return super().are_barred(first, second)

    def are_parted(self, first: str, second: str) -> bool:
        match self.records[first], self.records[second]:
            case Person() as one, Person() as other:
                if pair_of(first, second) in self.named_together:
                    is_shared = self._own_contacts(one) & self._own_contacts(other)
                    return not (is_shared and likeness(one.name, other.name))
                return one.is_listed_with(other) and self._are_listed_as_two(one, other)
            case (Person() as one, Tombstone() as other) | (Tombstone() as other, Person() as one):
                return self._erased.clears(other, one.id)
        return False

    def would_stand(self, first: str, second: str, reasons: tuple[str, ...]) -> bool:
        one, other = self.records[first], self.records[second]
        if {MOBILE, EMAIL, REPLACED}.isdisjoint(reasons):
            return False
        if not (isinstance(one, Person) and isinstance(other, Person)):
            return True
        is_alike = likeness(one.name, other.name) > Likeness.SUSPECT
        return is_alike or may_have_married(one.name, other.name) or may_go_by(one.name, other.name)

    def people(self, ids: Iterable[str]) -> list[Person]:
        return [record for id in ids if isinstance(record := self.records.get(id), Person)]

    def recognised(self, pages: Clusters) -> Iterator[Recognised]:
        for page in pages:
            if not self._erased.tombstones.keys().isdisjoint(page):
                people = self.people(page)
                found = ((e, id) for one in people for id, e in self._recognising(one).items())
                evidence, id = max(found)
                ids, person = [one.id for one in people], self._erased.tombstones[id].person
                yield Recognised(ids, person, evidence.strength == Strength.STRONG)

    def _ties(self, one: Person, other: Person) -> Ties:
        alike = likeness(one.name, other.name)
        common = set(one.contacts).intersection(other.contacts)
        are_two_lists = one.source != other.source and not (one.is_mention or other.is_mention)
        is_mention_of_listed = one.is_mention != other.is_mention
        if (
            not alike
            and (are_two_lists or is_mention_of_listed)
            and may_go_by(one.name, other.name)
        ):
            alike = Likeness.SUSPECT
        if not (alike or common):
            return Ties(alike)
        most = _FEW_SHARERS if is_enough_beside_a_shared_contact(one, other, alike) else 1
        own = self._kinds_of(common, most)
        if alike < Likeness.FAINT and self._is_renamed(one, other, common):
            alike = Likeness.FAINT
        if are_two_generations(one.name, other.name) or (own == {EMAIL} and are_a_team(one, other)):
            alike = min(alike, Likeness.SUSPECT)
        nearness = self.workplaces.nearness(one.agency, other.agency)
        rivals = self._namesakes(one, other) if nearness < Nearness.OFFICE else []
        if nearness == Nearness.STATE and not self._may_have_moved(one, other, rivals):
            nearness = Nearness.NONE
        is_replaced = (
            one.name.given[0] == other.name.given[0]
            and was_replaced(one, other)
            and not any(was_replaced(rival, one) or was_replaced(rival, other) for rival in rivals)
        )
        is_elsewhere = nearness == Nearness.STATE
        return Ties(
            alike,
            nearness,
            tuple(sorted(own)),
            self._doubts(one, other) + those_true({SHARED: common and not own}),
            is_faint_enough=is_mention_of_listed
            or (are_two_lists and leaves_out(one.name, other.name)),
            was_replaced=is_replaced,
            is_local=is_elsewhere and self.workplaces.are_local(one.agency, other.agency),
        )

    def _is_renamed(self, one: Person, other: Person, common: Collection[str]) -> bool:
        """A contact vouches for another name, unless that name is a colleague's."""
        own = self._kinds_of(common, 1)
        by_mobile = MOBILE in own and not have_other_mailboxes(one, other)
        by_email = EMAIL in own and share_a_full_mailbox(one, other)
        if not ((by_mobile or by_email) and may_be_renamed(one, other)):
            return False
        return not any(
            colleague.name == named.name
            and colleague.is_listed_with(listed)
            and self.workplaces.nearness(colleague.agency, listed.agency) == Nearness.OFFICE
            for named, listed in ((one, other), (other, one))
            for colleague in self.people(holder.id for holder in self.holders(named.keys[0]))
            if colleague is not named and not named.mobiles & colleague.mobiles
        )

    def _namesakes(self, one: Person, other: Person) -> list[Person]:
        ids = (
            (holder.id for holder in self.holders(one.keys[0]))
            if one.keys[0] == other.keys[0]
            else ()
        )
        return self.people(id for id in ids if id not in (one.id, other.id))

    def _may_have_moved(self, one: Person, other: Person, namesakes: Collection[Person]) -> bool:
        if one.keys[0] != other.keys[0] or len(namesakes) > LARGEST_BLOCK:
            return False
        if one.is_listed_beside(other):
            return False
        near = self.workplaces.nearness
        offices = {
            self.workplaces.page(each.agency)
            for each in (one, other, *namesakes)
            if near(each.agency, one.agency) or near(each.agency, other.agency)
        }
        return len(offices) <= _MOST_NAMESAKES

    def _doubts(self, one: Person, other: Person) -> tuple[str, ...]:
        ours, theirs = self._own_contacts(one), self._own_contacts(other)
        both_have = hosts(ours) & hosts(theirs) if ours.isdisjoint(theirs) else set()
        is_slip = any(starmap(has_swapped_digits, product(ours, theirs)))
        is_in_full = len(one.name.given[0]) > 1 < len(other.name.given[0])
        if is_slip and is_in_full and likeness(one.name, other.name) >= Likeness.LOOSE:
            both_have.discard("")
        is_one_list = one.is_listed_with(other) and one.agency == other.agency
        return those_true(
            {
                GENERATION: one.name.generation != other.name.generation,
                "a Mr and a Mrs": len({one.name.sex, other.name.sex} - {None}) > 1,
                OTHER_MOBILES: "" in both_have,
                "other mailboxes at one firm": both_have - {""},
                "their source lists both": is_one_list,
            }
        )

    def _are_listed_as_two(self, one: Person, other: Person) -> bool:
        doubts = self._doubts(one, other)
        is_other_name = GENERATION in doubts or likeness(one.name, other.name) < Likeness.CLOSE
        return OTHER_MOBILES in doubts and is_other_name

    def _recognising(self, one: Person) -> dict[str, Evidence]:
        """The tombstone that fits best, if any. One person may have several."""
        if not self._erased.tombstones:
            return {}
        if one.id not in self._recognised:
            at = self.workplaces.whereabouts(one.agency, self._erased.agencies)
            found = self._erased.erasures.recognising(
                one.name, self._own_contacts(one), at, partial(self._may_succeed, one)
            )
            if suspecting := self._erased.suspecting.get(one.id):
                found.setdefault(suspecting, _SUSPECTED)
            fits = [
                (self._capped(e, them, one), them.id)
                for them, e in ((self._erased.tombstones[id], e) for id, e in found.items())
                if not self._erased.clears(them, one.id)
            ]
            self._recognised[one.id] = {id: evidence for evidence, id in sorted(fits)[-1:]}
        return self._recognised[one.id]

    def _may_succeed(self, one: Person, erased: str) -> bool:
        """Whether this one has since come to a list that had them, or to an office near theirs."""
        tombstone, offices = self._erased.tombstones[erased], self.workplaces.rules.records
        return one.since > tombstone.since and any(
            (one.listed_from and offices[agency].source == one.source)
            or self.workplaces.are_local(agency, one.agency)
            for agency in self._erased.agencies_of[tombstone.person] & offices.keys()
        )

    def _capped(self, evidence: Evidence, tombstone: Tombstone, one: Person) -> Evidence:
        is_plain = evidence.strength >= (Strength.GOOD if one.is_mention else Strength.STRONG)
        if not evidence.is_same or self._erased.may_take(tombstone, one, is_plain=is_plain):
            return evidence
        return _SUSPECTED._replace(reasons=evidence.reasons)

    def _kinds_of(self, contacts: Iterable[str], most_sharers: int) -> set[str]:
        return {EMAIL if "@" in c else MOBILE for c in contacts if self._sharers(c) <= most_sharers}

    def _own_contacts(self, one: Person) -> set[str]:
        return {contact for contact in one.contacts if self._sharers(contact) <= 1}

    def _sharers(self, contact: str) -> int:
        """The most people that one source gives it for. An agency's own is everyone's."""
        if (known := self._shared.get(contact)) is None:
            ids = (holder.id for holder in self.holders(key_of(contact)))
            holders = [holder for holder in self.people(ids) if contact in holder.contacts]
            known = LARGEST_BLOCK if contact in self.workplaces.contacts else people_among(holders)
            self._shared[contact] = known
        return known

    def add(self, records: Iterable[Person | Tombstone]) -> None:
        super().add(records)
        self._shared.clear()

    def _at_work(self, one: Person) -> list[int]:
        return keys_at(self.workplaces.searched(one.agency), one.name)


def _anywhere(one: Person) -> list[int]:
    return [one.keys[0], *one.keys[2 : 2 + len(one.contacts)]]
