"""What one message says of its listing: the status, the prices and the property."""

from functools import partial
from xml.etree.ElementTree import Element

from ari_common.model.events.work import Json
from ari_common.model.profiles import ListingStatus
from ari_common.text import one_line
from ari_sources.files import sale_values
from ari_sources.files.values import needed, optional
from ari_sources.reaxml.addresses import address_fields
from ari_sources.reaxml.elements import field, first, hiding, is_hidden, word
from ari_sources.reaxml.times import read_day

CHANNELS = {
    "residential": "residential",
    "land": "residential",
    "rural": "residential",
    "commercial": "commercial",
    "commercialLand": "commercial",
    "business": "business",
}
_STATUSES: dict[str, ListingStatus] = {
    "current": "live",
    "sold": "sold",
    "leased": "leased",
    "withdrawn": "withdrawn",
    "offmarket": "withdrawn",
    "deleted": "archived",
}
_OFFERS = {"sale": "sale", "both": "sale", "lease": "rent"}
_TYPES = {"land": "Land", "commercialLand": "Land", "rural": "Rural"}
_PARKING = ("features/garages", "features/carports", "features/openSpaces", "carSpaces")
_SQUARE_METRES = {"squaremeter": 1, "square": 9.290304, "acre": 4046.8564224, "hectare": 10_000}


def listing_fields(listing: Element, notes: list[str]) -> Json:
    fields = _standing(listing)
    return (
        fields
        | address_fields(listing, notes)
        | _property(listing, notes)
        | _price("list_price", listing.find("price"), notes)
        | hiding("hides_list_price", listing.find("price"))
        | _sale(listing, fields["status"] == "sold", notes)
    )


def _standing(listing: Element) -> Json:
    status = needed("status", word(listing, "status"), _status)
    channel = CHANNELS[listing.tag]
    # A commercial message that names no offer may be about a lease, so it changes none.
    usual = None if channel == "commercial" else "sale"
    offer = _OFFERS.get(word(listing.find("commercialListingType"), "value"), usual)
    if status == "leased" or (status == "sold" and offer == "rent"):
        status, offer = "leased", "rent"
    return {"status": status, "channel": channel} | ({"listing_type": offer} if offer else {})


def _status(text: str) -> ListingStatus:
    if text not in _STATUSES:
        raise ValueError(f"is not one of {', '.join(_STATUSES)}")
    return _STATUSES[text]


def _sale(listing: Element, is_sold: bool, notes: list[str]) -> Json:
    """Feeds also put a lease's rent here, so only a sold listing's figures are read."""
    details = listing.find("soldDetails")
    if details is None:
        return {}
    if any(map(is_hidden, (details, *details.findall("soldPrice"), *details.findall("price")))):
        # A CRM may overwrite the asking price with the sold one, which would give it away.
        fields: Json = {"sold_price": None, "list_price": None, "hides_price": True}
    elif is_sold:
        price = first(details, "soldPrice", "price")
        fields = _price("sold_price", price, notes) | hiding("hides_price", details, price)
    else:
        return {}
    day = first(details, "soldDate", "date") if is_sold else None
    return fields | field("sold_date", day, read_day, notes)


def _price(name: str, price: Element | None, notes: list[str]) -> Json:
    return {name: None} if is_hidden(price) else field(name, price, sale_values.price, notes)


def _property(listing: Element, notes: list[str]) -> Json:
    area = listing.find("landDetails/area")
    return (
        _type(listing, notes)
        | field("bedrooms", listing.find("features/bedrooms"), sale_values.count, notes)
        | field("bathrooms", listing.find("features/bathrooms"), sale_values.count, notes)
        | _parking(listing, notes)
        | field("land_area_sqm", area, partial(_area, word(area, "unit")), notes)
    )


def _type(listing: Element, notes: list[str]) -> Json:
    if listing.tag in _TYPES:
        return {"property_type": _TYPES[listing.tag]}
    category = first(listing, "category", "commercialCategory")
    if category is None:
        return {}
    name = one_line(category.get("name", ""))
    return {"property_type": optional("category", name, sale_values.property_type, notes)}


def _parking(listing: Element, notes: list[str]) -> Json:
    kinds = (field("car_spaces", listing.find(path), sale_values.count, notes) for path in _PARKING)
    said = [count for kind in kinds for count in kind.values()]
    counts = [count for count in said if count is not None]
    return {"carspaces": sum(counts) if counts else None} if said else {}


def _area(unit: str, text: str) -> float | None:
    scale = _SQUARE_METRES.get(unit or "squaremeter")
    if scale is None:
        raise ValueError("is not in squareMeter, square, acre or hectare")
    # In XML a point is always a decimal point, and "1.250" hectares is no thousand.
    whole, point, fraction = text.partition(".")
    if not (digits := whole.replace(",", "") + fraction).isdecimal() or len(digits) > 20:
        raise ValueError("is not an area")
    return round(float(whole.replace(",", "") + point + fraction) * scale, 2) or None
