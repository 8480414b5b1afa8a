"""Where a property is, as far as its message allows that to be shown."""

from xml.etree.ElementTree import Element

from ari_common.model.events.work import Json
from ari_common.model.keys import keys_of_home
from ari_common.model.postcodes import read_postcode, state_of
from ari_sources.files import places
from ari_sources.files.names import ordinary_case
from ari_sources.files.values import optional
from ari_sources.reaxml.elements import field, hiding, is_hidden, text_of

_NOWHERE = dict.fromkeys(("address", "suburb", "state", "postcode"))
_STREET_PARTS = ("subNumber", "lotNumber", "streetNumber", "street")


def is_abroad(listing: Element) -> bool:
    country = text_of(listing.find("address/country"))
    return bool(country) and not places.is_australia(country)


def address_fields(listing: Element, notes: list[str]) -> Json:
    address = listing.find("address")
    if address is None:
        return {}
    suburb = address.find("suburb")
    said = hiding("hides_address", address) | hiding("hides_suburb", suburb)
    # A note might quote what is hidden.
    street = _street(address, [] if is_hidden(address) or is_hidden(suburb) else notes)
    place = _suburb(address, [] if is_hidden(suburb) else notes)
    # Even if it is shown, since a later message may hide it without repeating it.
    if home := keys_of_home(street.get("address"), place.get("suburb"), place.get("state")):
        said["hidden_home"] = [*home]
    if is_hidden(suburb):
        return _NOWHERE | said | {"hides_address": True}
    if is_hidden(address):
        return place | {"address": None} | said
    return place | street | said if len(address) else said or dict(_NOWHERE)


def _suburb(address: Element, notes: list[str]) -> Json:
    fields = (
        field("suburb", address.find("suburb"), _suburb_name, notes)
        | field("state", address.find("state"), places.read_state, notes)
        | field("postcode", address.find("postcode"), read_postcode, notes)
    )
    if not fields.get("state") and (state := state_of(fields.get("postcode") or "")):
        fields["state"] = state
    return fields


def _suburb_name(text: str) -> str:
    return ordinary_case(places.suburb_name(text))


def _street(address: Element, notes: list[str]) -> Json:
    unit, lot, number, street = (text_of(address.find(tag)) for tag in _STREET_PARTS)
    if address.find("street") is None:
        if unit or lot or number:
            notes.append("a street number is left out, since it came without its street")
        return {}
    if not optional("street", street, places.street_address, notes):
        return {"address": None}
    if lot and not number:
        number = lot if lot.lower().startswith("lot") else f"Lot {lot}"
    if unit and "/" not in number:  # Some feeds also put the unit inside the number.
        number = f"{unit}/{number}" if number else unit
    return {"address": f"{number} {ordinary_case(street)}".strip()}
