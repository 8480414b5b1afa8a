"""The agencies and agents of an import: their ids, and which of them have changed."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from msgspec import Struct, structs

from ari_common.clock import DAWN_OF_TIME
from ari_common.errors import AriError
from ari_common.model.entities import LISTED, MENTIONED, name_in
from ari_common.model.events import Event
from ari_common.model.events.imports import AgencyImported, AgentImported, History, Tally
from ari_common.model.events.work import Json
from ari_common.model.ids import record_id
from ari_common.model.mail import sign_of_mail
from ari_common.model.places import Census, Suburb
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_processor.importing import feeds
from ari_processor.importing.identity import KnownOffice, Offices, agent_id, plain
from ari_processor.importing.kept_out import KeptOut
from ari_processor.importing.places import Places
from ari_processor.importing.staging import Staged, Variant
from ari_processor.linking.erased import Erased
from ari_sources.files.reading import Party


class Record(Struct, frozen=True):
    """What a source says of an agency or an agent."""

    fields: Json
    suburbs: list[str] = []
    agency: str | None = None
    office: str | None = None
    is_retired: bool = False
    key: str | None = None
    as_of: datetime | None = None
    history: History = {}


class Known(NamedTuple):
    """What the tables hold. `records` are the source's, by kind and id, in this import's slot.

    `agencies` are all that it identifies by name, and `current` the ids of all its records that
    are not retired. Those `set_aside` no longer speak for their pages.
    """

    records: Mapping[str, Mapping[str, Record]]
    agencies: Sequence[KnownOffice]
    current: set[str]
    suburbs: Sequence[Suburb]
    census: Mapping[str, Census]
    erased: Erased
    set_aside: set[str]


def slot_of(staged: Staged) -> str:
    return (
        LISTED if "agent" in staged.reader.lists or "agency" in staged.reader.lists else MENTIONED
    )


def combined(variants: Sequence[Variant]) -> tuple[Party, list[Variant]]:
    """The newest or else the commonest, with whatever agrees with it, and then those that do not.

    Rows that disagree are never mixed, since they may be about two people of one name.
    """
    fields: Json = {}
    suburbs, left_out = None, []
    for variant in sorted(variants, key=_weight, reverse=True):
        party = variant.party
        if any(_differ(value, fields.get(name, "")) for name, value in party.fields.items()):
            left_out.append(variant)
            continue
        fields = party.fields | {
            name: value for name, value in fields.items() if value != "" or name not in party.fields
        }
        if party.suburbs is not None:
            suburbs = (*(suburbs or ()), *party.suburbs)
    newest = max(variants, key=_weight).party
    return structs.replace(newest, fields=fields, suburbs=suburbs), left_out


def followed(old: Record, variants: Sequence[Variant], agency: str) -> Record:
    """A feed's agent who has a key. Their messages are surely about one person, so they merge."""
    history, known_at = old.history, old.as_of or DAWN_OF_TIME
    if old.fields and not history:  # The log has such records, from before histories were kept.
        history = feeds.agent_updated({}, known_at, old.fields, old.is_retired)
    was_replaced = old.is_retired and not feeds.agent_of(history)[1]
    for variant in sorted(variants, key=_weight):
        party, at = variant.party, variant.as_of or DAWN_OF_TIME
        history = feeds.agent_updated(history, at, party.fields, party.is_private)
    fields, is_private = feeds.agent_of(history)
    is_retired = is_private or (was_replaced and at < known_at)
    return Record(fields, [], agency, None, is_retired, party.key, max(at, known_at), history)


def _weight(variant: Variant) -> tuple[object, ...]:
    return variant.as_of or DAWN_OF_TIME, variant.rows, len(variant.encoded), variant.encoded


def _differ(one: object, other: object) -> bool:
    return "" not in (one, other) and plain(str(one)) != plain(str(other))


class Parties:
    """`stamp` has the fields that all of an import's events share. Counts go to the report.

    By each variant's number, `ids` has its id, and `agency_ids` that of its agency.
    """

    def __init__(self, staged: Staged, known: Known, stamp: Json, *, replace: bool) -> None:
        self._known, self._stamp, self._replace = known, stamp, replace
        self._report = staged.report
        self._is_mention = slot_of(staged) == MENTIONED
        self._variants, self._unwanted_keys = staged.variants, staged.unwanted_keys
        self.places = Places(known.suburbs, staged.places + _places_in(self._variants))
        self._is_feed = staged.reader.is_feed
        self.ids: list[str] = []
        self.agency_ids: list[str] = []
        self.kept_out = KeptOut(known.erased, stamp["at"])
        self._identify()
        self._given = {kind: self._grouped(kind) for kind in ("agency", "agent")}
        self.people = {id: variants[0].first_seen for id, variants in self._given["agent"].items()}

    def events(self) -> Iterator[Event]:
        agencies = {
            id: record
            for id, record in self._records("agency")
            if self._is_mention or not (record.key and self.kept_out.place(record.fields))
        }
        self._report.waiting = sorted(
            str(record.key) for record in agencies.values() if "name" not in record.fields
        )
        for id, record in self._changed("agency", agencies.items()):
            profile = msgspec.convert(record.fields, AgencyProfile)
            yield AgencyImported(
                **self._said(record), agency=id, profile=profile, office=record.office
            )
        agents = (pair for pair in self._records("agent") if not self._is_erased(*pair, agencies))
        named = dict(self._named(agents))
        for id, record in self._changed("agent", named.items(), self._restated(named)):
            yield AgentImported(
                **self._said(record),
                agent=id,
                agency=record.agency or "",
                profile=msgspec.convert(record.fields, AgentProfile),
                history=record.history,
            )

    def _identify(self) -> None:
        source = self._report.source
        parties = ((v.party, v.is_alone) for v in self._variants if v.agency is None)
        given = [(party.fields, is_alone) for party, is_alone in parties if not party.key]
        alone = (fields for fields, is_alone in given if is_alone)
        offices = Offices(source, self._known.agencies, (fields for fields, _ in given), alone)
        for variant in self._variants:
            party = variant.party
            if variant.agency is None:
                id = agency = party.id or self._agency_id(variant, offices)
            else:
                agency = self._office_of(party, self._variants[variant.agency], offices)
                id = party.id or self._known.erased.id_for(agent_id(source, party, agency))
            self.ids.append(id)
            self.agency_ids.append(agency)
        for variant in self._variants:
            party = variant.party
            if variant.is_alone and not party.key and offices.is_ambiguous(party.fields):
                self._report.notes.add(
                    f"{variant.first_seen}: several offices are called {party.fields['name']}, "
                    "so rows that do not say which have a page of their own"
                )

    def _agency_id(self, variant: Variant, offices: Offices) -> str:
        if not (party := variant.party).key:
            return offices.id_of(party.fields)
        id = record_id(self._report.source, "agency", "key", party.key)
        if not (variant.rows or id in self._known.records["agency"]):
            if not any(other.rows for other in self._variants):
                raise AriError(f"No feed has an office with the code {party.key}.")
            # A weekly command names every office, and some have had nothing to send yet.
            self._report.notes.add(f"--agency: no feed has had the code {party.key} yet")
            variant.is_alone = False
        return id

    def _office_of(self, agent: Party, agency: Variant, offices: Offices) -> str:
        """Where a row does not say which of several, the one that already lists this agent."""
        party, source = agency.party, self._report.source
        if not party.key and offices.is_ambiguous(party.fields):
            ids = offices.namesakes(party.fields)
            if (
                len(own := [o for o in ids if agent_id(source, agent, o) in self._known.current])
                == 1
            ):
                return own[0]
        agency.is_alone = True
        return self.ids[agency.number]

    def _grouped(self, kind: str) -> dict[str, list[Variant]]:
        by_id: dict[str, list[Variant]] = defaultdict(list)
        for variant in self._variants:
            if variant.is_alone if kind == "agency" else variant.agency is not None:
                by_id[self.ids[variant.number]].append(variant)
        return by_id

    def _records(self, kind: str) -> Iterator[tuple[str, Record]]:
        for id, variants in sorted(self._given[kind].items()):
            old = self._known.records[kind].get(id, Record({}))
            agency = None if kind == "agency" else self.agency_ids[variants[0].number]
            if agency and self._is_feed and variants[0].party.key:
                yield id, followed(old, variants, agency)
                continue
            party, left_out = combined(variants)
            for variant in left_out:
                self._report.notes.add(
                    f"{variant.first_seen}: another row gives other details for this {kind}, "
                    "and was used in place of this one's"
                )
            as_of = max(filter(None, (variant.as_of for variant in variants)), default=None)
            yield id, self._updated(old, party, agency, as_of)

    def _named(self, agents: Iterable[tuple[str, Record]]) -> Iterator[tuple[str, Record]]:
        """Nothing is kept of a key that has no name, since it may be an erased person's.

        Its listings hold the id, so they count for the agent once a message names them.
        """
        for id, agent in agents:
            if name_in(agent.fields) or not self._is_feed:
                yield id, agent
            else:
                self._report.notes.add(
                    f"{self._given['agent'][id][0].first_seen}: no message names the agent "
                    f"{agent.key}, so nobody is credited in their place until one does"
                )

    def _updated(
        self, old: Record, party: Party, agency: str | None, as_of: datetime | None
    ) -> Record:
        """An older mention only fills gaps, or two files of sales would undo each other."""
        is_older = old.as_of and as_of and as_of < old.as_of
        is_respelt = self._is_mention and not (as_of or party.key)
        fields = party.fields | old.fields if is_older or is_respelt else old.fields | party.fields
        fields = {name: value for name, value in fields.items() if value != ""}
        served = (self.places.find(s.name, s.state, s.postcode).id for s in party.suburbs or ())
        suburbs = old.suburbs if party.suburbs is None else sorted(set(served))
        office = _office_in(fields)
        place = office and self.places.find(*office).id
        is_retired, as_of = (old.is_retired, old.as_of) if is_older else (party.is_private, as_of)
        return Record(fields, suburbs, agency, place, bool(is_retired), party.key, as_of)

    def _is_erased(self, id: str, agent: Record, agencies: Mapping[str, Record]) -> bool:
        """Whoever is already known is for the linker, which knows whom the erasure spared."""
        if id in self._known.current and id not in self._known.erased.tombstones:
            return False
        # Under one key, a message may change the very detail that another was known by.
        given = self._given["agent"][id] if agent.history else []
        profiles = [agent.fields, *(agent.fields | variant.party.fields for variant in given)]
        agency = agencies.get(agent.agency or "", Record({}))
        suburbs = [*filter(None, [agency.office]), *agency.suburbs]
        return self.kept_out.agent(id, profiles, agent.agency or "", agency.fields, suburbs)

    def _restated(self, agents: Mapping[str, Record]) -> set[str]:
        """A person whom a later file lists elsewhere has moved, so both must be said together.

        They have not if it lists them here too, or if it says nothing of this office.
        """
        known, aside = self._known.records["agent"], self._known.set_aside
        if self._is_mention or not known:
            return set()
        news = (record for id, record in agents.items() if id in aside or known.get(id) != record)
        marks = set().union(*map(_marks, news))
        unseen = {
            id: old
            for id, old in known.items()
            if not (old.is_retired or id in aside or old.agency in self._given["agency"])
        }
        return {id for id, one in {**unseen, **agents}.items() if marks and marks & _marks(one)}

    def _changed(
        self, kind: str, records: Iterable[tuple[str, Record]], restated: Container[str] = ()
    ) -> Iterator[tuple[str, Record]]:
        tally = self._report.records[kind] = Tally()
        absent = dict(self._known.records[kind])
        for id, record in records:
            old = absent.pop(id, None)
            if old is None and id in self._known.current:
                # Known from the other kind of file, to which a mention adds nothing of note.
                tally.same += self._is_mention
                tally.changed += not self._is_mention
                yield id, record
            elif old != record:
                times = {"as_of": record.as_of, "history": record.history}
                tally.count(old and structs.replace(old, **times), record)
                yield id, record
            else:
                tally.same += 1
                if id in restated:
                    yield id, record
        for id, old in sorted(absent.items()):
            if self._retires(old) and not old.is_retired:
                tally.retired += 1
                yield id, structs.replace(old, is_retired=True)
            elif id in restated:
                yield id, old

    def _retires(self, absent: Record) -> bool:
        if not self._replace:
            return absent.key in self._unwanted_keys
        return not self._is_mention or self._is_from_feed(absent) == self._is_feed

    def _is_from_feed(self, mention: Record) -> bool:
        agency = self._known.records["agency"].get(mention.agency or "", mention)
        return agency.key is not None

    def _said(self, record: Record) -> Json:
        state = {"is_mention": self._is_mention, "is_retired": record.is_retired}
        return (
            self._stamp
            | state
            | {"suburbs": record.suburbs, "key": record.key, "as_of": record.as_of}
        )


def _marks(agent: Record) -> set[object]:
    """Enough to suppose that two rows are one person's."""
    first, last, *contacts = map(agent.fields.get, ("first_name", "last_name", "mobile", "email"))
    return {(first and first[:3], last), *filter(None, contacts)}


def _office_in(fields: Json) -> tuple[str, str, str | None] | None:
    suburb, state = fields.get("suburb"), fields.get("state")
    postcode = fields.get("postcode") or None
    if not (suburb and state) or sign_of_mail(suburb, postcode):
        return None
    return suburb, state, postcode


def _places_in(variants: Iterable[Variant]) -> Counter[tuple[str, str, str | None]]:
    places: Counter[tuple[str, str, str | None]] = Counter()
    for party in (variant.party for variant in variants):
        places.update(
            (suburb.name, suburb.state, suburb.postcode) for suburb in party.suburbs or ()
        )
        places.update(filter(None, [_office_in(party.fields)]))
    return places
