"""A table of permits, whether a file or open data: which column is what, and what a row says."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from ari_common.model.permits.records import Contractor, People, Permit
from ari_common.text import LONGEST_PROSE, one_line, web_url
from ari_permits.portals.values import (
    DATES,
    LABELS,
    permit_of,
    read_date,
    read_money,
    with_contractors,
)

_USUAL: Mapping[str, tuple[str, ...]] = {
    "number": ("PermitNum", "Permit", "PermitID", "Permit Nbr", "B1_ALT_ID", "FolderNumber"),
    "type": ("PermitTypeDesc", "Permit Type Description", "Work Type"),
    "status": ("StatusCurrent", "Current Status", "Filing Status"),
    "mapped_type": ("PermitTypeMapped",),
    "mapped_status": ("StatusCurrentMapped",),
    "opened": ("Application Start Date", "Filing Date", "Date Applied", "Apply Date", "InDate"),
    "issued": ("Permit Issue Date", "Issuance Date", "Issued Dt", "Issued"),
    "expires": ("ExpiresDate", "Expiry Date", "Expire Date", "Expired Date"),
    "completed": ("Completion Date", "Final Date", "Finaled Date", "Date Finaled"),
    "address": ("OriginalAddress1", "Site Address", "Property Address", "Full Address"),
    "house_number": ("Street Number", "House Number", "House No", "Address Start"),
    "direction": ("Street Direction", "Street Prefix", "Street Dir"),
    "street": ("Street Name", "Street"),
    "suffix": ("Street Suffix", "Street Type", "Suffix"),
    "post_direction": ("Suffix Direction", "Post Direction"),
    "unit": ("OriginalAddress2", "Unit Number", "Unit"),
    "city": ("OriginalCity", "Site City", "City"),
    "state": ("OriginalState", "Site State", "State"),
    "zip": ("OriginalZip", "Site Zip", "Zip Code", "Zip"),
    "parcel": ("PIN", "APN", "Parcel No", "Folio Number", "Folio", "B1_PARCEL_NBR", "PIN List"),
    "description": ("Work Description", "Job Description", "Description of Work", "Scope of Work"),
    "valuation": (
        "EstProjectCost", "Declared Valuation", "Total Job Valuation", "Total Valuation",
        "Reported Cost", "Estimated Cost", "Estimated Value", "Construction Value", "Value",
    ),
    "url": ("Link", "Link.url", "URL", "ACA_URL"),
    "contractor": ("ContractorCompanyName", "Contractor Company", "Contractor Name", "Contractor"),
    "license_number": (
        "ContractorLicNum", "Contractor License Number", "Contractor License", "Contractor Number",
        "License Number",
    ),
    "license_type": ("ContractorTrade", "License Type"),
    "owner": ("Owner Name", "Owner", "Property Owner"),
    "applicant": ("Applicant Name", "Applicant Full Name", "Applicant"),
}  # fmt: skip

COLUMNS: Mapping[str, tuple[str, ...]] = {
    field: LABELS.get(field, ()) + names for field, names in _USUAL.items()
}
"""Each field, and the headings that usually hold it, best first. BLDS's are among them."""

_STREET = ("house_number", "direction", "street", "suffix", "post_direction")
_LINES = ("number", "type", "status", "mapped_type", "mapped_status", "parcel")
_CONTACT_ROLE = re.compile(r"(contact.?\d+.?)type", re.IGNORECASE)


def read_row(values: Mapping[str, str], others: Mapping[str, str], **known: Any) -> Permit:
    """`values` are by field, and `others` by heading. An `UnknownPage` if it has no number.

    A date or an amount that cannot be read is kept as text in `fields`, under its field's name.
    """
    text = {field: line for field, v in values.items() if (line := one_line(v, LONGEST_PROSE))}
    parts: dict[str, Any] = {field: one_line(text[field]) for field in _LINES if field in text}
    unread = {}
    for field in text.keys() & {*DATES, "valuation"}:
        parts[field] = (read_money if field == "valuation" else read_date)(text[field])
        if parts[field] is None:
            unread[field] = text[field]
    contacts = list(_contacts(others))
    owners = [text.get("owner"), *(name for role, name in contacts if "owner" in role)]
    permit = permit_of(
        [*others.items(), *sorted(unread.items())],
        owner="; ".join(filter(None, owners)) or None,
        applicant=text.get("applicant"),
        address=_address(text),
        description=text.get("description"),
        url=web_url(text["url"]) if "url" in text else None,
        **parts | known,
    )
    return with_contractors(permit, _contractors(text, contacts))


def merged(rows: Sequence[Permit]) -> Permit:
    """One permit from the rows of one number, which some agencies write for each trade.

    The first value of each part wins. The types are all kept, and the valuation is the highest,
    since rows often repeat the whole job's.
    """
    if len(rows) == 1:
        return rows[0]
    parts = {name: _first(getattr(row, name) for row in rows) for name in asdict(rows[0])}
    people = People(
        owner=_joined(row.people.owner for row in rows),
        applicant=_joined(row.people.applicant for row in rows),
        fields=_all_values([row.people.fields for row in rows]),
    )
    permit = replace(
        Permit(**parts),
        type=_joined(row.type for row in rows),
        description=_joined(row.description for row in rows),
        valuation=max((row.valuation for row in rows if row.valuation is not None), default=None),
        fields=_all_values([row.fields for row in rows]),
        people=people,
    )
    return with_contractors(permit, (found for row in rows for found in row.contractors))


def _address(text: Mapping[str, str]) -> str | None:
    def spaced(*fields: str) -> str:
        return " ".join(text[field] for field in fields if field in text)

    line, unit = text.get("address") or spaced(*_STREET), text.get("unit", "")
    if not line:
        return None
    if unit and not line.casefold().endswith(f" {unit.casefold()}"):
        line += f" {unit}" if re.match(r"#|[^\W\d]{3}", unit) else f" #{unit}"
    is_whole = "," in line or line.endswith(text.get("zip", "\n"))
    places = [] if is_whole else [text.get("city"), spaced("state", "zip")]
    return one_line(", ".join(filter(None, [line, *places])))


def _contacts(others: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Roles and names, from pairs of columns such as contact_1_type and contact_1_name."""
    by_heading = {heading.casefold(): value for heading, value in others.items()}
    for heading, role in by_heading.items():
        match = _CONTACT_ROLE.fullmatch(heading)
        if match and (name := one_line(by_heading.get(f"{match[1]}name", ""))):
            yield role.casefold(), name


def _contractors(
    text: Mapping[str, str], contacts: Iterable[tuple[str, str]]
) -> Iterator[Contractor]:
    if "contractor" in text:
        yield Contractor(
            name=one_line(text["contractor"]),
            license_type=text.get("license_type"),
            license_number=text.get("license_number"),
        )
    yield from (Contractor(name=name) for role, name in contacts if "contractor" in role)


def _first(values: Iterable[Any]) -> Any:
    return next((value for value in values if value is not None), None)


def _joined(values: Iterable[str | None]) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, values)))[:LONGEST_PROSE] or None


def _all_values(rows: Sequence[Mapping[str, str]]) -> dict[str, str]:
    labels = dict.fromkeys(label for row in rows for label in row)
    return {label: _joined(row.get(label) for row in rows) or "" for label in labels}
