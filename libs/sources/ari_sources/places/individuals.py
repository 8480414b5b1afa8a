"""Tells one agent's own listing on a map from an office.

A name alone cannot, since many firms are named for their founders. So a part of the name that
could be a person's needs a second sign.
"""

import re
from urllib.parse import urlsplit

from ari_common.model.brands import brand_of
from ari_common.model.contacts import phone_key
from ari_common.text import slugify, web_url
from ari_sources.files.values import words
from ari_sources.places.place import Place

_BETWEEN_PARTS = re.compile(
    r" ?[|,:@(\u2013\u2014\u2022] ?| -|- | (?:at|from|with) ", re.IGNORECASE
)
_ROLE = re.compile(
    r"\b(?:(?:licen[sc]ed|senior|real estate|estate|sales|property|buyer'?s) )*"
    r"(?:agent|realtor|consultant|salesperson|auctioneer|principal|director|(?<=sales )\w+)\b",
    re.IGNORECASE,
)
_TRADE = re.compile(
    r"\b(real|estates?|realestate|realty|realtors|propert(y|ies)|agen(cy|cies|ts)|group|partners"
    r"|homes?|land|residential|commercial|rural|rentals?|sales|leasing|management|projects"
    r"|associates|international|prestige|collective|living|apartments|office|team|re|co|company"
    r"|pty|ltd|and|the|sons?)\b"
)
_LANDSCAPE = re.compile(
    r"\b((north|south|east|west)(ern)?|inner|upper|lower|central|city|mount|mt|port|bay|beach(es)?"
    r"|coast|cove|creek|heads|heights|hills|island|junction|lakes|point|shore|valley|waters)\b"
)


def is_individual(place: Place) -> bool:
    name = _ROLE.sub("|", place.name)
    lead, *rest = [part for part in _BETWEEN_PARTS.split(name) if words(part)] or [""]
    if _could_be_a_person(lead, place):
        has_role = name != place.name
        return has_role or any(map(_is_a_firm, rest)) or _is_reached_in_person(lead, place)
    # A name in any other position is more often a suburb's, so the signs must be stronger.
    others = (*rest, _before_brand(lead))
    return any(
        _could_be_a_person(part, place) and (_has_only_mobiles(place) or _has_mailbox(part, place))
        for part in others
    )


def _could_be_a_person(part: str, place: Place) -> bool:
    plain = words(part)
    return (
        2 <= len(part.split()) <= 3
        and not re.search(r"[\d&+]", part)
        and not (_TRADE.search(plain) or _LANDSCAPE.search(plain) or brand_of(part, {}))
        and not (place.suburb and words(place.suburb) in plain)
    )


def _is_a_firm(part: str) -> bool:
    """As "Banksia Realty" is, and a bare "Real Estate" is not."""
    plain = words(part)
    return bool(brand_of(part, {}) or (_TRADE.search(plain) and _TRADE.sub("", plain).strip()))


def _before_brand(part: str) -> str:
    """The "Pat Lee" of "Pat Lee Harcourts Bondi"."""
    start, end = part.split()[:2], part.split()[2:]
    return " ".join(start) if brand_of(" ".join(end[:3]), {}) else ""


def _is_reached_in_person(name: str, place: Place) -> bool:
    """By a mobile, by a mailbox in that name, or on the website of some other name."""
    parts = slugify(name).split("-")
    mailboxes = (slugify(email.partition("@")[0], separator="") for email in place.emails)
    hosts = [urlsplit(url).hostname or "" for url in map(web_url, place.websites) if url]
    is_hosted = bool(hosts) and not any(part in host for host in hosts for part in parts)
    return _has_only_mobiles(place) or "".join(parts) in mailboxes or is_hosted


def _has_only_mobiles(place: Place) -> bool:
    numbers = list(filter(None, map(phone_key, place.phones)))
    return bool(numbers) and all(number.startswith("+614") for number in numbers)


def _has_mailbox(name: str, place: Place) -> bool:
    """A person's is pat.lee@, where a suburb's office has lanecove@."""
    mailbox = slugify(name, separator=".") + "@"
    return any(email.lower().startswith(mailbox) for email in place.emails)
