"""What of a permit is public. It is decided on export, so it covers all that was ever stored."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from urllib.parse import parse_qsl, unquote_plus

from msgspec.structs import asdict, replace

from ari_common.model.permits.contacts import phones_in
from ari_common.model.permits.names import bare_parcel
from ari_common.model.permits.people import (
    OWNER_BUILDER,
    is_business,
    is_licensed,
    is_name_label,
    is_phone_label,
    may_be_name,
    names_in,
    public_contractor,
    together,
)
from ari_common.model.permits.records import (
    Contractor,
    Inspection,
    People,
    Permit,
    RelatedRecord,
    believed,
)
from ari_common.model.permits.redaction import Redactor
from ari_common.model.permits.words import SURNAME, UNKNOWN, kind_of

WITHHELD = "Name withheld"

PUBLIC_LABELS = """
    Square Feet, Square Footage, Sq Ft, Total Sq Ft, Total Square Feet, Total Square Footage,
    Total Finished Sq Ft, Total Unfinished Sq Ft, Total Heated Sq Ft, Floor Area, Building Area,
    Living Area, Lot Size, Height, Building Height, Stories, Number of Stories, Floors,
    Number of Floors, Bedrooms, Number of Bedrooms, Bathrooms, Number of Bathrooms,
    Units, Number of Units, New Units, Dwelling Units, Number of Dwelling Units, Housing Units,
    Housing Units Added, Housing Units Removed, Housing Category, Number of Buildings, Is ADU,
    Roofing Material, Roof Material, Roof Type, Roof Covering, Roof Area, Roof Pitch, Squares,
    Number of Squares, Storm Related, Sprinklers, Construction Type, Type of Construction,
    Class, Permit Class, Permit Class Mapped, Work Class, Work Class Mapped, Work Type,
    Type of Work, Category, Subtype, Permit Subtype, Review Type, Occupancy, Occupancy Type,
    Occupancy Group, Use, Proposed Use, Existing Use, Land Use, Property Use, Building Use,
    Zoning, Zone, Flood Zone, Subdivision, Subdivision Name, Neighborhood, District, Lot, Block,
    Jurisdiction, Master Permit Number, Master Permit Num, Fee, Total Fee, Total Fees,
    Valuation, Estimated Job Value, Total Project Value, Job Value, Permit Issued Date,
    Issued Date, Issue Date, Date Issued, Issued On, Last Inspection Date, CO Issued Date,
    File Date
"""
"""The custom fields that are published. Case and punctuation do not matter."""

_ZONE_LABELS = ("zoning", "zone", "floodzone")
_CODE_LABELS = (*_ZONE_LABELS, "lot", "block", "masterpermitnumber", "masterpermitnum")
_DATES = ("opened", "issued", "expires", "completed")


def whole(listed: Permit, detail: Permit | None, former: People | None = None) -> Permit:
    """The page knows best, and the list fills its gaps.

    Everyone whom either names is kept, with the `former` people of its other versions.
    """
    permit = listed
    if detail:
        gaps = {k: getattr(listed, k) for k, v in asdict(detail).items() if v is None or v == ()}
        people = together(detail.people, listed.people)
        permit = replace(detail, **gaps, fields=listed.fields | detail.fields, people=people)
    if former:
        permit = replace(permit, people=together(permit.people, former))
    dates = {k: believed(getattr(permit, k)) or believed(getattr(listed, k)) for k in _DATES}
    return replace(permit, **dates)


def published(permit: Permit, more_labels: Collection[str] = ()) -> Permit:
    """Only the parts named here. `more_labels` are allowed as well as `PUBLIC_LABELS`."""
    contractors = [_named(contractor, permit.people) for contractor in permit.contractors]
    allowed = _label_keys(tuple(more_labels))
    redact = _redactor(permit, contractors)
    text, value, label, code = map(
        _optional, (redact.text, redact.value, redact.label, redact.code)
    )
    return Permit(
        number=redact.number(permit.number),
        url=permit.url if permit.url and _is_clean(permit.url, redact) else None,
        has_detail=permit.has_detail,
        detailed=permit.detailed,
        type=label(permit.type),
        status=label(permit.status),
        mapped_type=label(permit.mapped_type),
        mapped_status=label(permit.mapped_status),
        **{name: getattr(permit, name) for name in _DATES},
        address=redact.address,
        parcel=code(permit.parcel),
        description=text(permit.description),
        valuation=permit.valuation,
        contractors=tuple(dict.fromkeys(_without_contacts(c, redact) for c in contractors)),
        inspections=tuple(
            Inspection(type=redact.label(i.type), result=value(i.result), on=believed(i.on))
            for i in permit.inspections
        ),
        fees=tuple(replace(fee, invoice=None, on=believed(fee.on)) for fee in permit.fees),
        related=tuple(
            RelatedRecord(number=redact.code(r.number), type=label(r.type), opened=r.opened)
            for r in permit.related
        ),
        fields={
            name: _field(name, value, redact)
            for name, value in permit.fields.items()
            if _label_key(name) in allowed
        },
    )


def _field(label: str, value: str, redact: Redactor) -> str:
    if _label_key(label) in _CODE_LABELS:
        return redact.code(redact.contacts(value), is_zone=_label_key(label) in _ZONE_LABELS)
    return redact.value(value)


def _named(contractor: Contractor, people: People) -> Contractor:
    """Anyone else may be an owner whom the record does not call one."""
    public = public_contractor(contractor, people)
    if public.name == OWNER_BUILDER or is_business(public.name) or is_licensed(public):
        return public
    return Contractor(name=WITHHELD)


def _without_contacts(contractor: Contractor, redact: Redactor) -> Contractor:
    """A business keeps its name, though it may share a word with its customer's."""
    kind, number = contractor.license_type, contractor.license_number
    return Contractor(
        name=redact.contacts(contractor.name),
        license_type=kind and redact.value(kind),
        license_number=number and redact.code(number),
    )


def _redactor(permit: Permit, contractors: list[Contractor]) -> Redactor:
    people, named = permit.people, {contractor.name for contractor in contractors}
    texts = [
        people.owner,
        people.applicant,
        *_name_values(people.fields),
        *_name_values(permit.fields),
        *(contractor.name for contractor in permit.contractors if contractor.name not in named),
    ]
    guesses = [
        *_guesses(people.fields),
        *filter(None, (contractor.person for contractor in permit.contractors)),
        *filter(None, (inspection.inspector for inspection in permit.inspections)),
    ]
    names = [name for text in texts if text for name in names_in(_less(text, named))]
    ids = [permit.number, permit.parcel or "", *(record.number for record in permit.related)]
    phones = _phones(people)
    bare_ids = {bare_parcel(id) for id in ids[:2]} | {
        bare for id in ids[2:] if (bare := bare_parcel(id))[-7:] not in phones
    }
    return Redactor(names, guesses, phones, bare_ids, permit.address)


def _name_values(fields: Mapping[str, str]) -> Iterator[str]:
    return (value for label, value in fields.items() if is_name_label(label))


def _guesses(fields: Mapping[str, str]) -> Iterator[str]:
    for label, values in fields.items():
        if not is_name_label(label):
            yield from (value for value in values.split("; ") if may_be_name(label, value))


def _less(text: str, contractors: Collection[str]) -> str:
    """An applicant is often written as a person and then their firm."""
    for name in contractors:
        text = text.replace(name, ";")
    return text


def _phones(people: People) -> set[str]:
    values = (f"phone {v}" if is_phone_label(k) else v for k, v in people.fields.items())
    return phones_in("; ".join([people.owner or "", people.applicant or "", *values]))


def _is_clean(url: str, redact: Redactor) -> bool:
    """A link with a piece cut out would lead nowhere. Its host is the agency's."""
    if any(_is_a_name(*pair) for pair in parse_qsl(url.partition("?")[2])):
        return False
    return redact.is_clean(unquote_plus(re.sub(r"^\w+://[^/@?#]*(?=[/?#]|$)", "", url)))


def _is_a_name(parameter: str, value: str) -> bool:
    """Portals call their own modules by names, such as TabName, and by words that no list holds."""
    names = [word for word in value.lower().replace(",", " ").split() if word.isalpha()]
    count = sum(bool(kind_of(word) & (UNKNOWN | SURNAME)) for word in names)
    return count >= (1 if is_name_label(parameter.lower().replace("tabname", "")) else 2)


def _optional(clean: Callable[[str], str]) -> Callable[[str | None], str | None]:
    return lambda text: text and clean(text)


@lru_cache(maxsize=4096)
def _label_key(label: str) -> str:
    """A label that repeats is numbered, as in "Use (2)"."""
    return re.sub(r" \(\d+\)$|[\W_]", "", label.casefold())


@lru_cache(maxsize=8)
def _label_keys(more: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(_label_key, [*PUBLIC_LABELS.split(","), *more]))
