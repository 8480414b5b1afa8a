"""The agencies and agents of an import that are new, changed or retired."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple

import msgspec
from msgspec import Struct, structs

from ari_common.clock import DAWN_OF_TIME, start_of
from ari_common.model.entities import LISTED, MENTIONED, name_in
from ari_common.model.events import Event
from ari_common.model.events.imports import AgencyImported, AgentImported, History, Tally
from ari_common.model.events.work import Json
from ari_common.model.mail import sign_of_mail
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_processor.importing import feeds
from ari_processor.importing.comparison import Loss
from ari_processor.importing.identity import plain
from ari_processor.importing.kept_out import KeptOut
from ari_processor.importing.places import Place, Places
from ari_processor.importing.staging import Staged
from ari_processor.importing.variants import Variant, Variants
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

    def named_on(self, day: date | None) -> "Record":
        """A sale that said nothing new of an agent was no event of theirs, but its date counts."""
        at = start_of(day) if day else DAWN_OF_TIME
        is_later = not self.key and at > (self.as_of or DAWN_OF_TIME)
        return structs.replace(self, as_of=at) if is_later else self


class Known(NamedTuple):
    """What the tables hold. `records` are the source's, by kind and id, in this import's slot.

    `current` has the ids of all its records that are not retired. Those `set_aside` no longer speak
    for their pages.
    """

    records: Mapping[str, Mapping[str, Record]]
    current: set[str]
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
    if len(variants) == 1:
        return variants[0].party, []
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
    """`stamp` has the fields that all of an import's events share. Counts go to the report."""

    def __init__(
        self,
        staged: Staged,
        variants: Variants,
        places: Places,
        known: Known,
        stamp: Json,
        *,
        replace: bool,
    ) -> None:
        self._places, self._known, self._stamp, self._replace = places, known, stamp, replace
        self._report, self._is_feed = staged.report, staged.reader.is_feed
        self._is_mention = slot_of(staged) == MENTIONED
        self._unwanted_keys = {row.key for part in staged.parts for row in part.left_out} - {None}
        self._given = {kind: _grouped(variants, kind) for kind in ("agency", "agent")}
        self.kept_out = KeptOut(known.erased, stamp["at"])
        self.losses: list[Loss] = []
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

    def _records(self, kind: str) -> Iterator[tuple[str, Record]]:
        for id, variants in sorted(self._given[kind].items()):
            old = self._known.records[kind].get(id, Record({}))
            agency = None if kind == "agency" else variants[0].agency_id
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
        served = (self._places.use(s.name, s.state, s.postcode).id for s in party.suburbs or ())
        suburbs = old.suburbs if party.suburbs is None else sorted(set(served))
        office = _office_in(fields)
        place = office and self._places.use(*office).id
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
        held = sum(not record.is_retired for record in absent.values())
        for id, record in records:
            old = absent.pop(id, None)
            if old is None and id in self._known.current:
                # Known from the other kind of file, to which a mention adds nothing of note.
                tally.same += self._is_mention
                tally.changed += not self._is_mention
                yield id, record
            elif old != record:
                times = {"as_of": record.as_of, "history": record.history}
                is_news = tally.count(old and structs.replace(old, **times), record)
                if is_news or self._is_feed:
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
        self.losses.append(Loss(kind, tally.retired, held))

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


def _grouped(variants: Variants, kind: str) -> dict[str, list[Variant]]:
    by_id: dict[str, list[Variant]] = defaultdict(list)
    for variant in variants:
        if variant.is_alone if kind == "agency" else variant.agency is not None:
            by_id[variant.id].append(variant)
    return by_id


def _marks(agent: Record) -> set[object]:
    """Enough to suppose that two rows are one person's."""
    first, last, *contacts = map(agent.fields.get, ("first_name", "last_name", "mobile", "email"))
    return {(first and first[:3], last), *filter(None, contacts)}


def _office_in(fields: Json) -> Place | None:
    suburb, state = fields.get("suburb"), fields.get("state")
    postcode = fields.get("postcode") or None
    if not (suburb and state) or sign_of_mail(suburb, postcode):
        return None
    return suburb, state, postcode


def places_in(variants: Iterable[Variant]) -> Counter[Place]:
    parties = [variant.party for variant in variants]
    served = ((s.name, s.state, s.postcode) for party in parties for s in party.suburbs or ())
    return Counter([*served, *filter(None, (_office_in(party.fields) for party in parties))])
