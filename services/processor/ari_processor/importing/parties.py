"""The agencies and agents of an import: their ids, and which of them have changed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct, structs

from ari_common.model.entities import LISTED, MENTIONED
from ari_common.model.erasure import fingerprints_of
from ari_common.model.events import Event
from ari_common.model.events.imports import AgencyImported, AgentImported, Tally
from ari_common.model.events.work import Json
from ari_common.model.places import Suburb
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_common.model.reading import Party
from ari_processor.importing.identity import Offices, Places, agent_id, plain
from ari_processor.importing.staging import Staged, Variant


class Record(Struct, frozen=True):
    """What a source says of an agency or an agent."""

    fields: Json
    suburbs: list[str] = []
    agency: str | None = None
    office: str | None = None
    is_retired: bool = False


class Known(NamedTuple):
    """What the tables hold. `records` are the source's, by kind and id, in this import's slot.

    `agencies` has the fields of all its agencies, and `current` the ids of all its records that
    are not retired. `erased` has ids and fingerprints.
    """

    records: Mapping[str, Mapping[str, Record]]
    agencies: Mapping[str, Json]
    current: set[str]
    suburbs: Sequence[Suburb]
    erased: set[str]


def slot_of(staged: Staged) -> str:
    return (
        LISTED if "agent" in staged.reader.lists or "agency" in staged.reader.lists else MENTIONED
    )


def combined(variants: Sequence[Variant]) -> tuple[Party, list[Variant]]:
    """The commonest, with whatever agrees with it, and then those that do not.

    Rows that disagree are never mixed, since they may be about two people of one name.
    """
    fields: Json = {}
    suburbs, left_out = None, []
    for variant in sorted(variants, key=lambda v: (-v.rows, -len(v.encoded), v.encoded)):
        party = variant.party
        if any(_differ(value, fields.get(name, "")) for name, value in party.fields.items()):
            left_out.append(variant)
            continue
        fields = party.fields | {
            name: value for name, value in fields.items() if value != "" or name not in party.fields
        }
        if party.suburbs is not None:
            suburbs = (*(suburbs or ()), *party.suburbs)
    return Party(fields, suburbs), left_out


def _differ(one: object, other: object) -> bool:
    return "" not in (one, other) and plain(str(one)) != plain(str(other))


class Parties:
    """`stamp` has the fields that all of an import's events share. Counts go to the report.

    `ids` has the id of each variant, by its number.
    """

    def __init__(self, staged: Staged, known: Known, stamp: Json, *, replace: bool) -> None:
        self._known, self._stamp, self._replace = known, stamp, replace
        self._report = staged.report
        self._is_mention = slot_of(staged) == MENTIONED
        self._variants = staged.variants
        self.places = Places(known.suburbs, staged.places + _places_in(self._variants))
        self.ids = self._identify()

    def events(self) -> Iterator[Event]:
        agencies = dict(self._records("agency"))
        for id, record in self._changed("agency", agencies.items()):
            profile = msgspec.convert(record.fields, AgencyProfile)
            yield AgencyImported(
                **self._said(record), agency=id, profile=profile, office=record.office
            )
        agents = (pair for pair in self._records("agent") if not self._is_erased(*pair, agencies))
        for id, record in self._changed("agent", agents):
            person = msgspec.convert(record.fields, AgentProfile)
            yield AgentImported(
                **self._said(record), agent=id, agency=record.agency or "", profile=person
            )

    def _identify(self) -> list[str]:
        source, ids = self._report.source, []
        given = (v.party.fields for v in self._variants if v.agency is None)
        offices = Offices(source, self._known.agencies, given)
        for variant in self._variants:
            party = variant.party
            if party.id:
                ids.append(party.id)
            elif variant.agency is not None:
                ids.append(agent_id(source, party.fields, ids[variant.agency]))
            else:
                ids.append(offices.id_of(party.fields))
                if offices.is_ambiguous(party.fields):
                    self._report.notes.add(
                        f"{variant.first_seen}: several offices are called {party.fields['name']}, "
                        "so rows that do not say which have a page of their own"
                    )
        return ids

    def _records(self, kind: str) -> Iterator[tuple[str, Record]]:
        by_id: dict[str, list[Variant]] = defaultdict(list)
        for variant in self._variants:
            if (variant.agency is None) == (kind == "agency"):
                by_id[self.ids[variant.number]].append(variant)
        for id, variants in sorted(by_id.items()):
            party, left_out = combined(variants)
            for variant in left_out:
                self._report.notes.add(
                    f"{variant.first_seen}: another row gives other details for this {kind}, "
                    "and was used in place of this one's"
                )
            agency = None if variants[0].agency is None else self.ids[variants[0].agency]
            yield id, self._updated(self._known.records[kind].get(id, Record({})), party, agency)

    def _updated(self, old: Record, party: Party, agency: str | None) -> Record:
        """A mention only fills gaps, or two files of sales could undo each other for ever."""
        fields = party.fields | old.fields if self._is_mention else old.fields | party.fields
        fields = {name: value for name, value in fields.items() if value != ""}
        served = (self.places.find(s.name, s.state, s.postcode).id for s in party.suburbs or ())
        suburbs = old.suburbs if party.suburbs is None else sorted(set(served))
        office = _office_in(fields)
        return Record(fields, suburbs, agency, office and self.places.find(*office).id)

    def _is_erased(self, id: str, agent: Record, agencies: Mapping[str, Record]) -> bool:
        if not (erased := self._known.erased):
            return False
        prints = fingerprints_of([agent.fields], agencies[agent.agency or ""].fields["name"])
        is_erased = not erased.isdisjoint([id, *prints])
        self._report.erased += is_erased
        return is_erased

    def _changed(
        self, kind: str, records: Iterable[tuple[str, Record]]
    ) -> Iterator[tuple[str, Record]]:
        tally = self._report.records[kind] = Tally()
        absent = {id: old for id, old in self._known.records[kind].items() if not old.is_retired}
        for id, record in records:
            old = absent.pop(id, None)
            if old is None and id in self._known.current:
                # Known from the other kind of file, to which a mention adds nothing of note.
                tally.same += self._is_mention
                tally.changed += not self._is_mention
                yield id, record
            elif tally.count(old, record):
                yield id, record
        for id, old in sorted(absent.items()) if self._replace else []:
            tally.retired += 1
            yield id, structs.replace(old, is_retired=True)

    def _said(self, record: Record) -> Json:
        state = {"is_mention": self._is_mention, "is_retired": record.is_retired}
        return self._stamp | state | {"suburbs": record.suburbs}


def _office_in(fields: Json) -> tuple[str, str, str | None] | None:
    suburb, state = fields.get("suburb"), fields.get("state")
    return (suburb, state, fields.get("postcode") or None) if suburb and state else None


def _places_in(variants: Iterable[Variant]) -> Counter[tuple[str, str, str | None]]:
    places: Counter[tuple[str, str, str | None]] = Counter()
    for party in (variant.party for variant in variants):
        places.update(
            (suburb.name, suburb.state, suburb.postcode) for suburb in party.suburbs or ()
        )
        places.update(filter(None, [_office_in(party.fields)]))
    return places
