"""The usual headings of each field, best first. Case, spaces and punctuation do not matter."""

from ari_sources.files import Columns
from ari_sources.files.header import column_key
from ari_sources.spreadsheets.withholding import MARKS


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split(", "))


def _joined(first: str, second: str) -> tuple[str, ...]:
    return tuple(f"{a} {b}" for a in _names(first) for b in _names(second))


def _or_bare(owners: str, names: str) -> tuple[str, ...]:
    return _joined(owners, names) + _names(names)


_OFFICE = "office, agency, business, company, branch"
_PHONE = "phone, phone number, phone no, telephone, tel, ph, contact number"
_MOBILE = "mobile, mobile phone, mobile number, mobile no, mob, cell, cell phone"
_EMAIL = "email, email address"
_WEBSITE = "website, website url, web, url"
_FIRST_NAME = "first name, given name, given names"
_LAST_NAME = "last name, surname, family name"
_ADDRESS = "street address, address, address line 1, address 1, full address"
_SUBURB = "suburb, suburb name, locality, town, suburb/town, city"
_STATE = "state, state code, state name, state/territory"
_POSTCODE = "postcode, postal code, pcode, zip, zip code"
_AGENCY = "agency, agency name, real estate agency, office name, office"

AGENTS: Columns = {
    "name": _names("full name, agent name, agent, salesperson, name, contact name, contact"),
    "first_name": (*_or_bare("agent", _FIRST_NAME), "first"),
    "last_name": (*_or_bare("agent", _LAST_NAME), "last"),
    "agency": _names(f"{_AGENCY}, company, company name, business name, organisation, employer"),
    "position": _names("position, job title, job position, role, title"),
    "phone": (*_or_bare("agent, direct, work", _PHONE), "direct line"),
    "mobile": _or_bare("agent", _MOBILE),
    "email": _or_bare("agent, work", _EMAIL),
    "bio": _names("bio, biography, profile text, about, about me, description, profile"),
    "photo": _or_bare("agent, profile", "photo, photo url, image, image url, picture, headshot"),
    "website": (*_or_bare("agent", _WEBSITE), "profile url"),
    "linkedin": _names("linkedin, linkedin url, linkedin profile"),
    "facebook": _names("facebook, facebook url, facebook page"),
    "twitter": _names("twitter, twitter url, x url"),
    "video": _names("video, video url, youtube"),
    "office_phone": _joined(_OFFICE, _PHONE),
    "office_email": _joined(_OFFICE, _EMAIL),
    "office_website": _joined(_OFFICE, _WEBSITE),
    "logo": _or_bare(_OFFICE, "logo, logo url"),
    "address": _or_bare(_OFFICE, f"{_ADDRESS}, street"),
    "suburb": _or_bare(_OFFICE, _SUBURB),
    "state": _or_bare(_OFFICE, _STATE),
    "postcode": _or_bare(_OFFICE, _POSTCODE),
    "suburbs": (
        *_joined("suburbs, areas", "served, serviced, covered"),
        *_names("service areas, service area, service suburbs, suburbs, areas"),
    ),
}


def _agent(field: str, owners: str) -> Columns:
    """A bare "Name" or "Phone" beside a sale may be the vendor's, so each says whose it is."""
    return {
        field: _joined(owners, "name, full name") + _names(owners),
        f"{field}_first_name": _joined(owners, _FIRST_NAME),
        f"{field}_last_name": _joined(owners, _LAST_NAME),
        f"{field}_phone": _joined(owners, _PHONE),
        f"{field}_mobile": _joined(owners, _MOBILE),
        f"{field}_email": _joined(owners, _EMAIL),
    }


SALES: Columns = {
    "address": (*_or_bare("property", _ADDRESS), "street display", "property"),
    "unit": _names("unit number, unit no, unit"),
    "street_number": _names("street number, street no, house number, house no"),
    "street": _names("street name, street"),
    "street_type": ("street type",),
    "suburb": _or_bare("property", _SUBURB),
    "state": _or_bare("property", _STATE),
    "postcode": _or_bare("property", _POSTCODE),
    "date": _names(
        "sold date, sale date, date sold, date of sale, sold on, contract date, auction date, date"
    ),
    "price": _names("sold price, sale price, selling price, sold for, purchase price, price"),
    **dict.fromkeys(MARKS, ()),  # Found by what their headings mean.
    "type": _names("property type, dwelling type, type"),
    "bedrooms": _names("bedrooms, bedroom, beds, bed, br, no of bedrooms, rooms"),
    "bathrooms": _names("bathrooms, bathroom, baths, bath, no of bathrooms"),
    "car_spaces": _names("car spaces, car space, cars, car, parking spaces, car parks, parking"),
    "land_size": (
        *_names("land size, land area"),
        *_joined("land size, land area, land", "sqm, m2, m\N{SUPERSCRIPT TWO}"),
    ),
    "result": _names(
        "result, auction result, sale result, outcome, status, method, sale method, method of sale"
    ),
    "agency": _names(f"{_AGENCY}, selling agency, listing agency, selling office, listing office"),
    **_agent("agent", "agent, agent 1, lead agent, listing agent, selling agent, salesperson"),
    **_agent("agent_2", "agent 2, second agent, 2nd agent, secondary agent, co agent"),
}


def of_sales(headings: list[str]) -> list[str]:
    """A Number is a house's only just before its street. In Pricefinder's tables, Area is land."""
    keys = list(map(column_key, headings))

    def meaning(heading: str, key: str, next: str) -> str:
        if key in ("number", "no", "num", "house") and next in ("street", "streetname"):
            return "house no"
        return "land m2" if key == "area" and "streetdisplay" in keys else heading

    return list(map(meaning, headings, keys, [*keys[1:], ""]))
