"""Records as the tables would give them, and what the rules make of them."""

from dataclasses import dataclass, field

from ari_common.model.contacts import personal_contacts
from ari_common.model.keys import keys_of_agency, keys_of_agent, place_in
from ari_common.model.names import person_name
from ari_processor.linking.agencies import AgencyRules
from ari_processor.linking.agents import AgentRules
from ari_processor.linking.erased import Erased
from ari_processor.linking.judging import changes, find, judge
from ari_processor.linking.offices import Office
from ari_processor.linking.people import person
from ari_processor.linking.workplaces import Workplaces
from ari_sources.files.places import place, split_address
from ari_sources.places.geography import Point


@dataclass
class Said:
    """`more` has other fields of the record, such as its standing."""

    id: str
    source: str
    truth: int
    profile: dict
    served: list[str] = field(default_factory=list)
    agency: str | None = None
    more: dict = field(default_factory=dict)

    @property
    def record(self):
        known = {"id": self.id, "source": self.source, "is_domain": self.source == "domain"}
        return known | self.more

    @property
    def contacts(self):
        return personal_contacts(self.profile)

    @property
    def person(self):
        name = person_name(self.profile)
        return person(name, self.contacts, self.keys, agency=self.agency, **self.record)

    @property
    def keys(self):
        return keys_of_agent(self.profile, self.contacts, self.agency)

    def office(self, team):
        return Office(
            profile=self.profile,
            keys=keys_of_agency(self.profile, self.source),
            place=place_in(self.profile),
            contacts=self.contacts,
            served=self.served,
            names=[name for name, _ in team],
            initials=[initial for _, initial in team],
            **self.record,
        )


def judged(agencies, agents, earlier=({}, {}), erased=(), shared_sales=None):
    """For agencies and then for agents, the pages and the judgements that change."""
    teams = {said.id: [] for said in agencies}
    for said in agents:
        teams.get(said.agency, []).extend(filter(None, [said.keys[:2]]))
    offices = (said.office(teams[said.id]) for said in agencies)
    rules = AgencyRules(offices, shared_sales or {})
    first = judge(rules, find(rules, rules.records), earlier[0])
    relations = {pair: old.relation for pair, old in earlier[0].items() if old.is_ordered}
    relations |= {(j.first, j.second): j.relation for j in first.judgements}
    rules = AgentRules(Workplaces(rules, relations), Erased(erased))
    rules.add(filter(None, (said.person for said in agents)))
    second = judge(rules, find(rules, rules.records), earlier[1])
    return [
        (verdict.pages, changes(verdict.judgements, old))
        for verdict, old in zip((first, second), earlier, strict=True)
    ]


def _as_imported(profile):
    """Every reader tidies a place, and leaves out a point that is not in Australia."""
    street, suburb = split_address(profile.get("street_address", ""), profile.get("suburb", ""))
    try:
        found = place(suburb, profile.get("state", ""), profile.get("postcode", ""), None)
    except ValueError:
        return profile
    tidy = {"street_address": street, "suburb": found.suburb, "state": found.state}
    tidy["postcode"] = found.postcode
    point = {axis: profile.get(axis, 0) for axis in Point._fields}
    if not Point(**point).is_australian:
        tidy["latitude"] = None
    return profile | tidy


def relation_of(kind, pair):
    """Of an entry in a file of pairs, judged alone as two lists' records."""
    records = [
        Said(id, id, 0, _as_imported(pair[id]), agency="one" if pair.get("one_agency") else id)
        for id in ("one", "other")
    ]
    results = judged(records, []) if kind == "agencies" else judged([], records)
    return next((change.relation for _, changes in results for change in changes), "apart")
