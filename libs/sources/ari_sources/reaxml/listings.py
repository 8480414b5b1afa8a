"""What one message says of its listing: the status, the prices and the property."""

from functools import partial
from xml.etree.ElementTree import Element

from ari_common.model.events.work import Json
from ari_common.model.profiles import ListingStatus
from ari_sources.files import sale_values
from ari_sources.files.values import needed
from ari_sources.reaxml.addresses import address_fields
from ari_sources.reaxml.elements import Noted, Read, as_written, field, first, hides, inside, word
from ari_sources.reaxml.memo import Memo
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
_FEATURES = ("bedrooms", "bathrooms", "garages", "carports", "openSpaces")
_SQUARE_METRES = {"squaremeter": 1, "square": 9.290304, "acre": 4046.8564224, "hectare": 10_000}


def listing_fields(listing: Element, notes: list[str]) -> Json:
    offer = word(listing.find("commercialListingType"), "value")
    standing = _STANDINGS[listing.tag, word(listing, "status"), offer]
    return {
        **standing,
        **address_fields(listing, notes),
        **_type(listing, notes),
        **_features(listing, notes),
        **_land(inside(listing, "landDetails", "area"), notes),
        **_price("list_price", "hides_list_price", listing.find("price"), notes),
        **_sale(listing, standing["status"] == "sold", notes),
    }


def _standing(key: tuple[str, str, str]) -> Json:
    kind, said, offered = key
    status = needed("status", said, _status)
    channel = CHANNELS[kind]
    # A commercial message that names no offer may be about a lease, so it changes none.
    usual = None if channel == "commercial" else "sale"
    offer = _OFFERS.get(offered, usual)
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
    if any(map(hides, (details, *details.findall("soldPrice"), *details.findall("price")))):
        # A CRM may overwrite the asking price with the sold one, which would give it away.
        fields: Json = {"sold_price": None, "list_price": None, "hides_price": True}
    elif is_sold:
        fields = _price("sold_price", "hides_price", first(details, "soldPrice", "price"), notes)
        if hides(details) is False:
            fields = fields | {"hides_price": False}
    else:
        return {}
    day = first(details, "soldDate", "date") if is_sold else None
    return fields | field("sold_date", as_written(day), read_day, notes)


def _price(name: str, flag: str, price: Element | None, notes: list[str]) -> Json:
    if is_hidden := hides(price):
        return {name: None, flag: True}
    fields = field(name, as_written(price), sale_values.price, notes)
    return fields if is_hidden is None else fields | {flag: False}


def _type(listing: Element, notes: list[str]) -> Json:
    if listing.tag in _TYPES:
        return {"property_type": _TYPES[listing.tag]}
    category = first(listing, "category", "commercialCategory")
    if category is None:
        return {}
    found = field("category", category.get("name"), sale_values.property_type, notes)
    return {"property_type": found.get("category")}


def _features(listing: Element, notes: list[str]) -> Json:
    features = Element("features")
    for section in listing.findall("features"):
        features.extend(section)
    fields, noted = _COUNTS[*map(features.findtext, _FEATURES), listing.findtext("carSpaces")]
    notes += noted
    return fields


def _counts(written: tuple[str | None, ...]) -> Noted:
    bedrooms, bathrooms, *parking = written
    notes: list[str] = []
    return (
        field("bedrooms", bedrooms, sale_values.count, notes)
        | field("bathrooms", bathrooms, sale_values.count, notes)
        | _parking(parking, notes)
    ), notes


def _parking(written: list[str | None], notes: list[str]) -> Json:
    kinds = (field("car_spaces", text, sale_values.count, notes) for text in written)
    said = [count for kind in kinds for count in kind.values()]
    counts = [count for count in said if count is not None]
    return {"carspaces": sum(counts) if counts else None} if said else {}


def _land(area: Element | None, notes: list[str]) -> Json:
    return field("land_area_sqm", as_written(area), _AREA_IN[word(area, "unit")], notes)


def _area(unit: str, text: str) -> float | None:
    scale = _SQUARE_METRES.get(unit or "squaremeter")
    if scale is None:
        raise ValueError("is not in squareMeter, square, acre or hectare")
    # In XML a point is always a decimal point, and "1.250" hectares is no thousand.
    whole, point, fraction = text.partition(".")
    if not (digits := whole.replace(",", "") + fraction).isdecimal() or len(digits) > 20:
        raise ValueError("is not an area")
    return sale_values.area(float(whole.replace(",", "") + point + fraction) * scale)


_STANDINGS = Memo(_standing)
_COUNTS = Memo(_counts)
_AREA_IN: Memo[str, Read] = Memo(lambda unit: partial(_area, unit))
