"""Reads EnerGov's rows, records, contacts and inspections."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, tzinfo
from typing import Any
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from ari_common.model.permits.people import OWNER_BUILDER, is_business, public_contractor
from ari_common.model.permits.records import Contractor, Inspection, People, Permit, believed
from ari_common.model.permits.vocabulary import normal_status
from ari_common.text import one_line
from ari_permits.portals.errors import UnknownPage
from ari_permits.portals.trace import RawPage
from ari_permits.portals.values import read_permit
from ari_permits.vendors.energov.api import Site, read_result
from ari_sources.permits.values import numbered, read_date, with_contractors

Row = dict[str, Any]

PERMITS_IN_SEARCHES = 2

# By ARI's label, a value's name in a search's row and in a record.
_TEXTS = {
    "Record Number": ("CaseNumber", "PermitNumber"),
    "Record Type": ("CaseType", "PermitType"),
    "Record Status": ("CaseStatus", "PermitStatus"),
    "Work Class": ("CaseWorkclass", "WorkClassName"),
    "Address": ("AddressDisplay", "MainAddress"),
    "Parcel Number": ("MainParcel", "MainParcelNumber"),
    "Description": ("Description",),
    "District": ("DistrictName",),
}
# A project is often called after its owner.
_PERSONAL = {
    "Project Name": ("ProjectName",),
    "Holder name": ("HolderFirstName", "HolderMiddleName", "HolderLastName"),
    "Holder company name": ("HolderCompanyName",),
    "Assigned to": ("AssignedTo",),
    "Assigned to email": ("AssignedToEmail",),
}
_FINISHED = ("Permit Finaled", "Permit Finaled with Conditions", "Occupancy")


class Results(Struct, frozen=True):
    """One page of a search. `pages` and `total` count the whole of it."""

    permits: tuple[Permit, ...]
    pages: int
    total: int


class _Found(Struct, rename="pascal"):
    entity_results: list[Row]
    total_pages: int
    total_found: int


def read_results(raw: RawPage, site: Site) -> Results:
    found = read_result(raw, _Found)
    if any(row.get("ModuleName") != PERMITS_IN_SEARCHES for row in found.entity_results):
        raise UnknownPage("the portal ignores the filter for permits, and lists other records")
    permits = tuple(_permit(row, site, zone=None) for row in found.entity_results)
    return Results(permits, found.total_pages, found.total_found)


def read_record(raw: RawPage, site: Site, zone: tzinfo | None) -> Permit:
    """Its times are UTC, in which an evening is the next day. Without a zone, it gives no days."""
    record = read_result(raw, Row)
    permit = _permit(record, site, zone)
    if zone is None:
        permit = replace(permit, opened=None, issued=None, expires=None, completed=None)
    return replace(permit, detailed=True)


def with_contacts(permit: Permit, contacts: Sequence[Row]) -> Permit:
    def names(role: str) -> str | None:
        found = (name for row in contacts if _has_role(row, role) for name in _names(row))
        return "; ".join(dict.fromkeys(found)) or None

    everyone = ((f"{_role(row)} name", name) for row in contacts for name in _names(row))
    people = People(
        owner=names("owner"),
        applicant=names("applicant"),
        fields=permit.people.fields | numbered(everyone),
    )
    builders = (Contractor(name=n[0]) for row in contacts if (n := _contractor_names(row)))
    public = (public_contractor(builder, people) for builder in builders)
    businesses = [b for b in public if is_business(b.name) or b.name == OWNER_BUILDER]
    return with_contractors(replace(permit, people=people), businesses)


def read_inspection(row: Row, zone: tzinfo | None) -> Inspection:
    if not (kind := _text(row, "InspectionType")):
        raise UnknownPage("an inspection has an unknown layout")
    return Inspection(
        type=kind,
        result=_text(row, "InspectionStatus") or None,
        on=_day(row.get("ActualDate"), zone),
        inspector=_text(row, "PrimaryInspector") or None,
        id=_text(row, "InspectionNumber") or None,
    )


def _permit(row: Row, site: Site, zone: tzinfo | None) -> Permit:
    if not (key := _text(row, "CaseId", "PermitId")):
        raise UnknownPage("a record has no id")
    permit = read_permit(_labelled(row), key=key, url=f"{site.url}#/permit/{quote(key, safe='')}")
    # A permit that is merely issued can have a final date too.
    is_finished = normal_status(permit.status) in _FINISHED
    personal = numbered((label, _text(row, *names)) for label, names in _PERSONAL.items())
    return replace(
        permit,
        opened=_day(row.get("ApplyDate"), zone),
        issued=_day(row.get("IssueDate"), zone),
        expires=_day(row.get("ExpireDate"), zone),
        completed=_day(_first(row, "FinalDate", "FinalizeDate"), zone) if is_finished else None,
        people=replace(permit.people, fields=permit.people.fields | personal),
    )


def _labelled(row: Row) -> Iterable[tuple[str, str]]:
    yield from ((label, _first(row, *names)) for label, names in _TEXTS.items())
    for label, name in ("Valuation", "Value"), ("Square Feet", "SquareFeet"):
        if row.get(f"Show{name}"):
            yield label, _first(row, name)


def _day(written: object, zone: tzinfo | None) -> date | None:
    """A time with no offset is local already."""
    with suppress(ValueError, OverflowError):
        instant = datetime.fromisoformat(str(written))
        if zone and instant.tzinfo:
            return believed(instant.astimezone(zone).date())
    return read_date(str(written))


def _role(contact: Row) -> str:
    return _text(contact, "ContactTypeName") or "Contact"


def _has_role(contact: Row, role: str) -> bool:
    return role in _role(contact).casefold()


def _names(contact: Row) -> list[str]:
    """The business, and then the person."""
    names = _text(contact, "GlobalEntityName"), _text(contact, "FirstName", "LastName")
    return [name for name in names if name]


def _contractor_names(contact: Row) -> list[str]:
    return _names(contact) if _has_role(contact, "contractor") else []


def _first(row: Row, *names: str) -> str:
    return next((str(row[name]) for name in names if row.get(name)), "")


def _text(row: Row, *names: str) -> str:
    return one_line(" ".join(_first(row, name) for name in names))
