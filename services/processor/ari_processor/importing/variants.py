"""The ways in which an import's rows give its agencies and agents, and the id of each."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime

import msgspec

from ari_common.clock import start_of
from ari_common.errors import AriError
from ari_common.model.ids import record_id
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_processor.importing.identity import KnownOffice, Offices, agent_id
from ari_processor.importing.report import Report
from ari_processor.importing.staging import Where
from ari_processor.linking.erased import Erased
from ari_sources.files.reading import Party, Seller

_encode = msgspec.json.Encoder().encode


@dataclass(slots=True, eq=False)
class Variant:
    """`agency` is an agent's. `as_of` is the time of the last sale or message that gives it.

    An agency's `is_alone` if some row gives it with no agent, or is surely about it.
    """

    party: Party
    encoded: bytes
    first_seen: Where
    agency: "Variant | None"
    rows: int = 0
    is_alone: bool = False
    as_of: datetime | None = None
    id: str = ""
    agency_id: str = ""


class Variants:
    """`office_names` are by the codes that a feed uses. An agency comes before its agents."""

    def __init__(self, office_names: Mapping[str, str]) -> None:
        self._office_names = office_names
        self._all: dict[tuple[Variant | None, bytes], Variant] = {}
        for code in office_names:
            self.office(code, Where("--agency", 1)).rows = 0

    def __iter__(self) -> Iterator[Variant]:
        return iter(self._all.values())

    def of_seller(
        self, seller: Seller, where: Where, day: date | None = None, rows: int = 1
    ) -> list[Variant]:
        """The agency's, and then each agent's."""
        agency = self.of(seller[0], None, where, None, rows)
        agency.is_alone |= not seller[1]
        at = start_of(day) if day else None
        return [agency, *(self.of(agent, agency, where, at, rows) for agent in seller[1])]

    def office(self, code: str, where: Where) -> Variant:
        named = {"name": self._office_names[code]} if code in self._office_names else {}
        office = self.of(Party(named, key=code), None, where, None)
        office.is_alone = True
        return office

    def of(
        self, party: Party, agency: Variant | None, where: Where, at: datetime | None, rows: int = 1
    ) -> Variant:
        key = agency, _encode(party)
        if (variant := self._all.get(key)) is None:
            _check_fields(party, AgencyProfile if agency is None else AgentProfile)
            variant = self._all[key] = Variant(party, key[1], where, agency)
        variant.rows += rows
        if at and not (variant.as_of and variant.as_of > at):
            variant.as_of = at
        return variant

    def identify(
        self, report: Report, known: Sequence[KnownOffice], current: Container[str], erased: Erased
    ) -> None:
        """`current` has the ids of the source's records that are not retired."""
        source = report.source
        self._drop_unheard_of(report, current)
        named = [variant for variant in self if not (variant.agency or variant.party.key)]
        alone = (variant.party.fields for variant in named if variant.is_alone)
        offices = Offices(source, known, (variant.party.fields for variant in named), alone)
        unclear = {variant for variant in named if offices.is_ambiguous(variant.party.fields)}
        for variant in self:
            party, agency = variant.party, variant.agency
            if agency is None:
                variant.id = variant.agency_id = party.id or _agency_id(source, party, offices)
                continue
            # Where a row does not say which of several, it is the one that lists this agent.
            namesakes = offices.namesakes(agency.party.fields) if agency in unclear else ()
            own = [id for id in namesakes if agent_id(source, party, id) in current]
            agency.is_alone |= len(own) != 1
            variant.agency_id = own[0] if len(own) == 1 else agency.id
            variant.id = party.id or erased.id_for(agent_id(source, party, variant.agency_id))
        for variant in (variant for variant in named if variant in unclear and variant.is_alone):
            report.notes.add(
                f"{variant.first_seen}: several offices are called {variant.party.fields['name']}, "
                "so rows that do not say which have a page of their own"
            )

    def _drop_unheard_of(self, report: Report, current: Container[str]) -> None:
        """A weekly command names every office, and some have had nothing to send yet."""
        for key, variant in list(self._all.items())[: len(self._office_names)]:
            code = str(variant.party.key)
            if not (variant.rows or _keyed(report.source, code) in current):
                if not report.files:
                    raise AriError(f"No feed has an office with the code {code}.")
                report.notes.add(f"--agency: no feed has had the code {code} yet")
                del self._all[key]


def _agency_id(source: str, party: Party, offices: Offices) -> str:
    return _keyed(source, party.key) if party.key else offices.id_of(party.fields)


def _keyed(source: str, code: str) -> str:
    return record_id(source, "agency", "key", code)


def _check_fields(party: Party, profile: type[msgspec.Struct]) -> None:
    if unknown := party.fields.keys() - profile.__struct_fields__:
        raise AriError(f"The reader gave {min(unknown)}, which is no field of {profile.__name__}.")
