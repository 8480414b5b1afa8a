"""How an erased person is known again, without keeping anything that names them.

A fingerprint is a hash of a form of their name, paired with a contact or a workplace.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ari_common.model.contacts import personal_contacts
from ari_common.model.events.work import Json
from ari_common.model.ids import digest_of
from ari_common.model.names import PersonName, agency_key, person_name
from ari_processor.linking.evidence import Evidence
from ari_processor.linking.name_forms import RELATIVE, ROUGH, aliases, halves, held, plain, sought
from ari_processor.linking.names import Likeness
from ari_processor.linking.ties import EMAIL, MOBILE, Nearness, Ties, weigh


class Whereabouts(NamedTuple):
    """`agencies` are records' ids. `places` are too many to pair with every slip of a name.

    An office that `is_only_a_name`, and no brand's, is any other of that name in its state.
    """

    agencies: Mapping[str, Nearness]
    places: Mapping[str, Nearness]
    is_only_a_name: bool = False

    @property
    def names(self) -> dict[str, Nearness]:
        """These outlast a source, as ids do not."""
        return {key: nearness for key, nearness in self.places.items() if nearness == Nearness.AKIN}


def whereabouts(
    ids: Iterable[str], names: Iterable[str], suburbs: Collection[str], states: Iterable[str] = ()
) -> Whereabouts:
    """Of one office. It has another id in another source, and many offices share its name."""
    keys = set(map(agency_key, names))
    offices = (f"{key} in {suburb}" for key in keys for suburb in suburbs)
    places = dict.fromkeys(states, Nearness.STATE) | dict.fromkeys(keys, Nearness.AKIN)
    places |= dict.fromkeys(offices, Nearness.OFFICE)
    return Whereabouts(dict.fromkeys(ids, Nearness.OFFICE), places)


def fingerprints_of(profiles: Sequence[Json], offices: Sequence[Whereabouts]) -> set[str]:
    """For a tombstone."""
    names = set(filter(None, map(person_name, profiles)))
    # "N. Lee" or "Nadia" beside Nadia Lee is no reason to suspect Nick, or Nadia Tran.
    words = {word for name in names if not name.is_one_word for word in name.words}
    names = {name for name in names if not (name.is_one_word and name.given[0] in words)}
    names = {name for name in names if len(name.given[0]) > 1} or names
    plainly, forms, parts = (set[str]().union(*map(of, names)) for of in (plain, held, halves))
    contacts, agencies = ties_of(profiles, []), ties_of([], offices)
    places = {place for office in offices for place in office.places}
    pairs = (forms | parts, contacts), (forms, agencies), (plainly, places)
    return {digest_of(f, detail) for some, details in pairs for f in some for detail in details}


def ties_of(profiles: Sequence[Json], offices: Sequence[Whereabouts]) -> set[str]:
    """Without one of these, a tombstone knows only a name that is nearly the same."""
    contacts = {contact for profile in profiles for contact in personal_contacts(profile)}
    return contacts | {id for office in offices for id in (*office.agencies, *office.names)}


class Erasures:
    """The fingerprints of everyone who has been erased, by the id of a tombstone of theirs."""

    def __init__(self, fingerprints: Mapping[str, Iterable[str]]) -> None:
        self._owners: dict[str, list[str]] = defaultdict(list)
        for id, prints in fingerprints.items():
            for fingerprint in prints:
                self._owners[fingerprint].append(id)

    def __bool__(self) -> bool:
        return bool(self._owners)

    def recognising(
        self,
        name: PersonName,
        contacts: Collection[str],
        office: Whereabouts,
        may_succeed: Callable[[str], bool] = lambda _: False,
    ) -> dict[str, Evidence]:
        """One who `may_succeed` a tombstone may have moved, and left a phone behind."""
        found: dict[str, Evidence] = {}
        for id, ties in self._ties(name, contacts, office, Likeness.SUSPECT):
            may_have_moved = ties.likeness == Likeness.SAME and may_succeed(id)
            if evidence := weigh(ties) or (may_have_moved and weigh(ties._replace(doubts=()))):
                found[id] = max(evidence, found.get(id, evidence))
        return found

    def surely(self, profile: Json, office: Whereabouts) -> list[tuple[Evidence, str]]:
        """What needs no knowledge of their colleagues, and so can keep a record out of the log."""
        if not (name := person_name(profile)):
            return []
        ties = self._ties(name, personal_contacts(profile), office, Likeness.CLOSE)
        return [(e, id) for id, tie in ties if (e := weigh(tie)) and e.is_same]

    def _ties(
        self, name: PersonName, contacts: Collection[str], at: Whereabouts, least: Likeness
    ) -> Iterator[tuple[str, Ties]]:
        if not self:
            return
        forms = {form: alike for form, alike in sought(name).items() if alike >= least}
        close = {form: alike for form, alike in forms.items() if alike >= Likeness.CLOSE}
        if not contacts and least <= Likeness.SUSPECT:
            forms |= {form.sought: form.alike for form in aliases(name)}
        slips = {} if contacts else {form: forms[form] for form in forms.keys() - close}
        parts = () if least > Likeness.SUSPECT else halves(name)
        for contact in contacts:
            for id, alike in self._match(dict.fromkeys(parts, Likeness.NONE) | forms, contact):
                yield id, Ties(alike, contacts=(EMAIL if "@" in contact else MOBILE,))
        hits = [
            (id, alike, nearness)
            for some, details in ((forms, at.agencies), (close, at.places), (slips, at.names))
            for detail, nearness in details.items()
            for id, alike in self._match(some, detail)
        ]
        in_state = {id for id, _, nearness in hits if nearness == Nearness.STATE}
        for id, alike, nearness in hits:
            is_in_state = id in in_state or Nearness.STATE not in at.places.values()
            is_there = nearness == Nearness.AKIN and at.is_only_a_name and is_in_state
            yield id, _at(alike, Nearness.OFFICE if is_there else nearness, bool(contacts))

    def _match(self, forms: Mapping[str, Likeness], detail: str) -> Iterator[tuple[str, Likeness]]:
        hits = {form: self._owners.get(digest_of(form, detail), ()) for form in forms}
        for id in {id for ids in hits.values() for id in ids}:
            shared = [form for form, ids in hits.items() if id in ids]
            is_relative = any(form.startswith(RELATIVE) for form in shared)
            if shared := [
                f for f in shared if not (is_relative and f.startswith((RELATIVE, ROUGH)))
            ]:
                yield id, max(forms[form] for form in shared)


def _at(alike: Likeness, nearness: Nearness, has_contacts: bool) -> Ties:
    """No tombstone says whether they had other contacts, so any that is new is a doubt."""
    is_plainly_them = alike == Likeness.SAME and nearness == Nearness.OFFICE
    doubts = ("contacts that they were not known by",) * (has_contacts and not is_plainly_them)
    return Ties(alike, nearness, doubts=doubts, is_faint_enough=not has_contacts)
