"""How an erased person is known again, without keeping anything that names them.

A fingerprint is a hash of a form of their name, paired with a contact or a workplace. Two names
that are alike share a form, so a tombstone recognises whom the linker would have.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from ari_common.model.contacts import personal_contacts
from ari_common.model.events.work import Json
from ari_common.model.ids import digest_of
from ari_common.model.names import PersonName, agency_key, person_name
from ari_processor.linking.evidence import Evidence
from ari_processor.linking.names import (
    SHORTEST_SURE_TYPO,
    SHORTEST_TYPO,
    Likeness,
    clipped,
    clippings,
    is_known,
    later_names,
    of_given_names,
    other_forms,
    outline,
    sound,
    surnames,
)
from ari_processor.linking.ties import EMAIL, MOBILE, Nearness, Ties, weigh

_PARTICLES = {"al", "da", "de", "del", "der", "di", "el", "la", "le", "mac", "mc", "van", "von"}


class Whereabouts(NamedTuple):
    """`agencies` are records' ids. `places` are too many to pair with every slip of a name.

    An office that `is_only_a_name`, and no brand's, is any other of that name in its state.
    """

    agencies: Mapping[str, Nearness]
    places: Mapping[str, Nearness]
    is_only_a_name: bool = False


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
    # "N. Lee" beside Nadia Lee is no reason to suspect Nick.
    names = {name for name in names if len(name.given[0]) > 1} or names
    plain = {form for name in names for form in _plain(name)}
    forms = plain.union(*map(_held, names))
    halves = {half for name in names for half in _halves(name)}
    contacts = {contact for profile in profiles for contact in personal_contacts(profile)}
    agencies = {id for office in offices for id in office.agencies}
    places = {place for office in offices for place in office.places}
    pairs = (forms | halves, contacts), (forms, agencies), (plain, places)
    return {digest_of(f, detail) for some, details in pairs for f in some for detail in details}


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
        self, name: PersonName, contacts: Collection[str], office: Whereabouts
    ) -> dict[str, Evidence]:
        found: dict[str, Evidence] = {}
        for id, ties in self._ties(name, contacts, office, Likeness.SUSPECT):
            if evidence := weigh(ties):
                found[id] = max(evidence, found.get(id, evidence))
        return found

    def surely(self, profile: Json, office: Whereabouts) -> Evidence | None:
        """What needs no knowledge of their colleagues, and so can keep a record out of the log."""
        if not (name := person_name(profile)):
            return None
        ties = self._ties(name, personal_contacts(profile), office, Likeness.CLOSE)
        return max((e for _, tie in ties if (e := weigh(tie)) and e.is_same), default=None)

    def _ties(
        self, name: PersonName, contacts: Collection[str], at: Whereabouts, least: Likeness
    ) -> Iterator[tuple[str, Ties]]:
        if not self:
            return
        forms = {form: alike for form, alike in _sought(name).items() if alike >= least}
        close = {form: alike for form, alike in forms.items() if alike >= Likeness.CLOSE}
        halves = () if least > Likeness.SUSPECT else _halves(name)
        for contact in contacts:
            for id, alike in self._match(dict.fromkeys(halves, Likeness.NONE) | forms, contact):
                yield id, Ties(alike, contacts=(EMAIL if "@" in contact else MOBILE,))
        hits = [
            (id, alike, nearness)
            for some, details in ((forms, at.agencies), (close, at.places))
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
            # A relative has their initial and surname, and so every slip in that surname too.
            is_relative = any(form.startswith("=") for form in shared)
            if shared := [f for f in shared if not (is_relative and f.startswith(("=", "?")))]:
                yield id, max(forms[form] for form in shared)


def _at(alike: Likeness, nearness: Nearness, has_contacts: bool) -> Ties:
    """No tombstone says whether they had other contacts, so any that is new is a doubt."""
    is_plainly_them = alike == Likeness.SAME and nearness == Nearness.OFFICE
    doubts = ("contacts that they were not known by",) * (has_contacts and not is_plainly_them)
    return Ties(alike, nearness, doubts=doubts, is_mention_of_listed=not has_contacts)


def _plain(name: PersonName) -> set[str]:
    """Tombstones from 0.2.0 have the first of these, and an initial with a contact."""
    short = {f"{given} {surname}" for given in name.given for surname in _parts(name)}
    return {_full(name), f"+{''.join(name.words)}", *short}


def _held(name: PersonName) -> Iterator[str]:
    yield from _any_order(name)
    for given in (*name.given, *later_names(name)):
        for surname in _parts(name):
            yield from (f"{given} {surname}", f"{given[0]} {surname}", f"={given[0]} {surname}")
            yield from (f"{form} {surname}" for form in _given_slips(given))
            yield from (f"<{part} {surname}" for part in clippings(given))
            yield from (f">{clipped(given)} {surname}", f"%{outline(given)} {surname}")
            yield from [f"{given}. {surname}"] * (len(given) == 1)
        for slip in _surname_slips(name):
            yield from (f"{given} {slip}", f"?{given[0]} {slip}")


@lru_cache(maxsize=1024)
def _sought(name: PersonName) -> dict[str, Likeness]:
    """Each form, with how alike a name that holds it is. The better come later, and replace."""
    forms: dict[str, Likeness] = {}
    for form, alike in sorted(_graded(name), key=lambda pair: pair[1]):
        # Thi Hoa is not Thi Lan, nor a junior his father, but no form can show that.
        is_in_doubt = name.generation or any(len(word) > 1 for word in name.middle)
        forms[form] = min(alike, Likeness.SUSPECT) if is_in_doubt else alike
    if len(name.given[0]) > 1:
        whole = Likeness.SUSPECT if name.generation else Likeness.SAME
        forms |= {_full(name): whole, f"+{''.join(name.words)}": whole}
    return forms


def _graded(name: PersonName) -> Iterator[tuple[str, Likeness]]:
    yield from ((form, Likeness.FAINT) for form in _any_order(name))
    is_long = len("".join(name.family)) >= SHORTEST_SURE_TYPO
    for given in (*name.given, *later_names(name)):
        is_initial = len(given) == 1
        for surname in _parts(name):
            most = Likeness.CLOSE if surname in surnames(name) else Likeness.SUSPECT
            yield from ((f"{form} {surname}", min(a, most)) for form, a in _given_forms(given))
        initials = {form[0] for form in (given, *other_forms(given))}
        yield from (
            (f"={i} {surname}", Likeness.SUSPECT) for i in initials for surname in surnames(name)
        )
        for slip in _surname_slips(name):
            yield f"{given} {slip}", Likeness.LOOSE if is_long else Likeness.FAINT
            yield from (
                (f"?{i} {slip}", Likeness.FAINT if is_initial else Likeness.SUSPECT)
                for i in initials
            )


def _given_forms(given: str) -> Iterator[tuple[str, Likeness]]:
    if len(given) == 1:
        yield given, Likeness.LOOSE
        return
    yield f"{given[0]}.", Likeness.LOOSE
    yield from (
        (form, of_given_names(given, form))
        for form in (given, *other_forms(given))
        if len(form) > 1
    )
    guess = Likeness.SUSPECT if is_known(given) else Likeness.FAINT
    yield from ((form, guess) for form in (f"<{clipped(given)}", f"%{outline(given)}"))
    yield from ((f">{part}", guess) for part in clippings(given))
    for slip in _given_slips(given):
        is_doubtful = slip[0] == "$" or (slip[0] == "~" and is_known(given))
        yield slip, Likeness.SUSPECT if is_doubtful else Likeness.LOOSE


def _given_slips(given: str) -> Iterator[str]:
    """Those in its last letter are kept apart, since they may make another name."""
    if len(given) > 1:
        yield from (f"^{sound(given)}", f"${given}", f"${given[:-1]}")
        yield from (
            f"~{slip}" for slip in _slips(given) if slip != given[:-1] or given[-1] == given[-2]
        )


def _surname_slips(name: PersonName) -> set[str]:
    return {f"~{slip}" for surname in surnames(name) for slip in _slips(surname)}


def _slips(word: str) -> set[str]:
    """Two words that are one typo apart share one of these."""
    shorter = (word[:n] + word[n + 1 :] for n in range(len(word)))
    return {word, *shorter} if len(word) >= SHORTEST_TYPO else {word}


def _any_order(name: PersonName) -> Iterator[str]:
    """Any two of its words."""
    words = sorted(word for word in name.words if len(word) > 1 and word not in _PARTICLES)
    return (f"&{one} {other}" for one, other in combinations(words, 2))


def _parts(name: PersonName) -> set[str]:
    return {*surnames(name), name.family[-1], *({*name.middle, *name.family} - _PARTICLES)}


def _halves(name: PersonName) -> tuple[str, str]:
    return f"{name.given[0]} *", f"* {''.join(name.family)}"


def _full(name: PersonName) -> str:
    is_one_word = name.given == name.family and not name.middle
    return " ".join((name.given[0], *name.middle, name.family[-1])[is_one_word:])
