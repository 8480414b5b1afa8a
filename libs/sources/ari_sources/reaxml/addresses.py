"""Where a property is, as far as its message allows that to be shown."""

from xml.etree.ElementTree import Element

from ari_common.model.events.work import Json
from ari_common.model.keys import keys_of_home
from ari_common.model.postcodes import read_postcode, state_of
from ari_sources.files import places
from ari_sources.files.names import ordinary_case
from ari_sources.reaxml.elements import LINES, Noted, field, hides, inside, text_of
from ari_sources.reaxml.memo import Memo

_NOWHERE = dict.fromkeys(("address", "suburb", "state", "postcode"))
_SUBURB_PARTS = ("suburb", "state", "postcode")
_NUMBER_PARTS = ("subNumber", "lotNumber", "streetNumber")
_IS_ABROAD: Memo[str, bool] = Memo(lambda name: bool(name) and not places.is_australia(name))


def is_abroad(listing: Element) -> bool:
    return _IS_ABROAD[text_of(inside(listing, "address", "country"))]


def address_fields(listing: Element, notes: list[str]) -> Json:
    address = listing.find("address")
    if address is None:
        return {}
    said: Json = {}
    if (hides_address := hides(address)) is not None:
        said["hides_address"] = hides_address
    if (hides_suburb := hides(address.find("suburb"))) is not None:
        said["hides_suburb"] = hides_suburb
    # A note might quote what is hidden.
    street = _street(address, [] if hides_address or hides_suburb else notes)
    place, noted = _SUBURBS[tuple(map(address.findtext, _SUBURB_PARTS))]
    hidden = street.get("address") if hides_address or hides_suburb else None
    if home := hidden and keys_of_home(hidden, place.get("suburb"), place.get("state")):
        said["hidden_home"] = [*home]
    if hides_suburb:
        return _NOWHERE | said | {"hides_address": True}
    notes += noted
    if hides_address:
        return place | {"address": None} | said
    return place | street | said if len(address) else said or dict(_NOWHERE)


def _suburb(parts: tuple[str | None, ...]) -> Noted:
    suburb, state, postcode = parts
    notes: list[str] = []
    fields = (
        field("suburb", suburb, _suburb_name, notes)
        | field("state", state, places.read_state, notes)
        | field("postcode", postcode, read_postcode, notes)
    )
    if not fields.get("state") and (state := state_of(fields.get("postcode") or "")):
        fields["state"] = state
    return fields, notes


def _suburb_name(text: str) -> str:
    return ordinary_case(places.suburb_name(text))


def _street(address: Element, notes: list[str]) -> Json:
    unit, lot, number = [LINES[address.findtext(tag)] for tag in _NUMBER_PARTS]
    if (written := address.findtext("street")) is None:
        if unit or lot or number:
            notes.append("a street number is left out, since it came without its street")
        return {}
    if not (street := field("street", written, _street_name, notes).get("street")):
        return {"address": None}
    if lot and not number:
        number = lot if lot.lower().startswith("lot") else f"Lot {lot}"
    if unit and "/" not in number:  # Some feeds also put the unit inside the number.
        number = f"{unit}/{number}" if number else unit
    return {"address": f"{number} {street}".strip()}


def _street_name(text: str) -> str:
    return ordinary_case(text) if places.street_address(text) else ""


_SUBURBS = Memo(_suburb)
