"""Tells a person's other records from their namesakes, while their name is still known."""

from functools import cache
from typing import Any, NamedTuple

from ari_common.model.entities import Agent
from ari_common.model.names import person_name
from ari_common.pages import records_of_page
from ari_common.runtime.database import Connection
from ari_processor.edits import unsure_about
from ari_processor.erasure.records import SQL, is_version_of, unfinished_versions
from ari_processor.erasure.tombstones import Person
from ari_processor.linking import people
from ari_processor.linking.agents import AgentRules
from ari_processor.linking.erased import Erased
from ari_processor.linking.evidence import Strength
from ari_processor.linking.fingerprints import ties_of
from ari_processor.linking.names import likeness
from ari_processor.linking.neighbourhoods import Read, records
from ari_processor.linking.workplaces import Workplaces

_THEM = "erased"


class Namesakes(NamedTuple):
    """`earlier` records are theirs, `suspected` ones may be, and `spared` ones only seem so."""

    earlier: list[str]
    suspected: list[str]
    spared: list[str]


async def namesakes(connection: Connection, them: Person, workplaces: Workplaces) -> Namesakes:
    """A tombstone knows their older details too, and knows less than their records do."""
    agency = next((version.agency for version in reversed(them.versions)), None)
    tombstone = Agent(id=_THEM, fingerprints=[*them.fingerprints], last_agency=agency, spared=[])
    rules = AgentRules(workplaces, Erased([tombstone]))
    rules.add(await records(connection, "agent", _if_like(them, workplaces, agency), None))
    own = [one.id for one in rules.people(them.ids)]
    parted = set(await connection.fetchval(SQL["parted_from"], them.ids))
    unsure = await unsure_about(connection, "agent", them.ids)
    earlier, suspected, spared = set[str](), set[str](), set[str]()
    for other in rules.people(sorted(rules.records.keys() - them.ids)):
        if not (evidence := rules.compare(other.id, _THEM)):
            continue
        page = await records_of_page(connection, "agent", other.id)
        is_as_one = evidence.strength == Strength.STRONG or (
            evidence.is_same and not all(rules.are_apart(other.id, id) for id in own)
        )
        if not (is_as_one and parted.isdisjoint(page)):
            spared.add(other.id)
        else:
            is_retired = await connection.fetchval(SQL["are_retired"], page)
            (earlier if is_retired else suspected).update(page)
    for id in unsure:
        suspected.update(await records_of_page(connection, "agent", id))
    suspected -= {*earlier, *them.ids, *await connection.fetchval(SQL["erased_among"], suspected)}
    return Namesakes(sorted(earlier), sorted(suspected), sorted(spared - earlier - suspected))


async def in_dead_imports(connection: Connection, them: Person) -> list[int]:
    """The name is enough, since importing the file again gives a namesake's record back."""
    own = {version.seq for version in them.versions}
    return [
        version.seq
        async for version in unfinished_versions(connection)
        if version.seq not in own and is_version_of(version.profile, them.profiles)
    ]


def _if_like(them: Person, workplaces: Workplaces, agency: str | None) -> Read:
    """No tombstone of theirs can recognise anyone else. Thousands may share a given name."""
    names = set(filter(None, map(person_name, them.profiles)))
    words = {word for name in names for word in name.words}
    surnames = {word for name in names for word in (*name.middle, *name.family)}

    @cache
    def is_near(office: str) -> bool:
        return not them.ties.isdisjoint(
            ties_of([], [workplaces.whereabouts(office, [agency or ""])])
        )

    def is_like(one: people.Person) -> bool:
        if not surnames.isdisjoint(one.name.words) or any(likeness(one.name, n) for n in names):
            return True
        is_namesake = not words.isdisjoint(one.name.words)
        return is_namesake and (not them.ties.isdisjoint(one.contacts) or is_near(one.agency))

    def read(**row: Any) -> object:
        return one if (one := people.read_person(**row)) and is_like(one) else None

    return read
