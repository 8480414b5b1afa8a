"""An agent's row."""

from datetime import date, datetime

from msgspec import Struct

from ari_common.model.contacts import personal_contacts
from ari_common.model.entities import LISTED, MENTIONED, Agent, merge, name_in
from ari_common.model.keys import keys_of_agent
from ari_loader.projections.changes import digest_of
from ari_loader.projections.rows import Row, first_true, shared_columns
from ari_loader.table import Table


class Post(Struct):
    agency: str
    first_seen: date
    until: date | None


class AgentRow(Row, kw_only=True):
    agency_id: str | None
    last_agency_id: str | None
    last_named: datetime | None
    contacts: list[str]
    keys: list[int]
    listed_at: list[str]
    history: list[Post]
    is_named_in_sales: bool
    entity: Agent

    def digests(self) -> tuple[int, int]:
        shown = map(self.profile.get, ("job_position", "photo_url", "hides_sales"))
        card = (self.status, self.name, self.agency_id, self.listed_at, self.suburb_ids, *shown)
        return digest_of(card, self.profile, self.history), digest_of(card)


AGENTS = Table("agents", AgentRow, "id")


def agent_row(entity: Agent) -> AgentRow:
    ranked, stint = entity.ranked(), entity.current_stint
    profile = merge(ranked)
    imported = None if entity.stints else entity.imported
    conditions = {
        "erased": entity.erased,
        "hidden": entity.hidden,
        "left": imported.is_retired if imported else not stint and bool(entity.stints),
        "found": not (stint or imported) or not name_in(profile),
    }
    fetched_at = max((said.at for said in ranked if said.endpoint == "roster"), default=None)
    stints = sorted(entity.stints, key=lambda s: s.first_token)  # Replies come in any order.
    agency = next((place.agency for place in (stint, imported) if place), None)
    last_agency = agency or (stints[-1].agency if stints else entity.last_agency)
    # A blanked contact still says who they are.
    blanked = ({name: value} for name, values in entity.blanked.items() for value in values)
    contacts = sorted(
        {each for fields in (profile, *blanked) for each in personal_contacts(fields)}
    )
    return AgentRow(
        **shared_columns(entity, profile, fetched_at, imported, has_gone=conditions["left"]),
        status=first_true(conditions, "listed"),
        agency_id=agency,
        last_agency_id=last_agency,
        last_named=imported.as_of if imported else None,
        contacts=contacts,
        keys=keys_of_agent(profile, contacts, last_agency),
        listed_at=_listed_at(entity),
        history=[Post(s.agency, s.first_seen, entity.end_of(s)) for s in stints],
        is_named_in_sales=MENTIONED in entity.statements,
        entity=entity,
    )


def _listed_at(entity: Agent) -> list[str]:
    """The agencies whose lists have them now. A sale shows only where they once worked."""
    if entity.stints:
        return sorted(stint.agency for stint in entity.ongoing)
    listed = entity.statements.get(LISTED)
    return [listed.agency] if listed and listed.agency and not listed.is_retired else []
