"""An agency's fields, cleaned as those of any other source are."""

from collections.abc import Callable

from ari_common.model.events.work import Json
from ari_common.model.places import name_key
from ari_common.model.postcodes import read_postcode, state_of
from ari_common.text import one_line
from ari_sources.files import people, places
from ari_sources.files.names import ordinary_case, read_name
from ari_sources.files.reading import Party
from ari_sources.files.values import needed, optional
from ari_sources.places.geography import Point
from ari_sources.places.place import Place

# Maps give a city's name for any of its suburbs. It is the suburb only at these postcodes.
_CITY_CENTRES = {
    "adelaide": ("5000", "5001"),
    "brisbane": ("4000", "4001"),
    "canberra": ("2600", "2601"),
    "darwin": ("0800", "0801"),
    "gold-coast": (),
    "hobart": ("7000", "7001"),
    "melbourne": ("3000", "3001", "3004"),
    "perth": ("6000", "6001", "7300"),  # The last is the town in Tasmania.
    "sunshine-coast": (),
    "sydney": ("2000", "2001"),
}


def agency(place: Place, point: Point | None, notes: list[str]) -> Party:
    """A place is given whole, so text that it lacks is "", which clears what it once had."""
    fields: Json = {
        "name": needed("name", one_line(place.name), read_name),
        "phone": _first("phone", place.phones, people.phone, notes),
        "email": _first("email", place.emails, people.email, notes),
        "website": _first("website", place.websites, people.link, notes),
        **_address(place, notes),
    }
    if point and point.is_australian:
        fields |= point._asdict()
    elif point:
        notes.append("its point on the map is not in Australia, and is left out")
    return Party(fields, key=needed("id", one_line(place.key), str))


def _first(field: str, texts: tuple[str, ...], read: Callable[[str], str], notes: list[str]) -> str:
    values = (optional(field, one_line(text), read, notes) for text in texts)
    return next(filter(None, values), "")


def _address(place: Place, notes: list[str]) -> Json:
    postcode = optional("postcode", one_line(place.postcode), read_postcode, notes)
    locality = one_line(place.suburb)
    centres = _CITY_CENTRES.get(name_key(locality))
    if centres is not None and (not centres or (postcode and postcode not in centres)):
        notes.append(f"suburb {locality!r} is the city's name, and is left out")
        locality = ""
    street, line = places.split_address(one_line(place.street), locality)
    suburb, own_state, own_postcode = places.split_suburb(line)
    postcode = postcode or optional("postcode", own_postcode, read_postcode, notes)
    state = optional("state", one_line(place.state) or own_state, places.read_state, notes)
    return {
        "street_address": optional("address", street, places.street_address, notes) or "",
        "suburb": ordinary_case(optional("suburb", suburb, places.suburb_name, notes) or ""),
        "state": state or state_of(postcode or "") or "",
        "postcode": postcode or "",
    }
