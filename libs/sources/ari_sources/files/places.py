"""Addresses and suburbs, and the state that each is in."""

import re
from functools import lru_cache

from msgspec import Struct

from ari_common.errors import AriError
from ari_common.model.places import STATES, Suburb, name_key, state_code
from ari_common.model.postcodes import read_postcode, state_of
from ari_common.text import LONGEST_LINE, one_line
from ari_sources.files.names import is_error, ordinary_case, read_name
from ari_sources.files.streets import ends_street, street_and_suburb
from ari_sources.files.values import needed, optional, words

_CODE = f"(?:AU-)?(?:{'|'.join(STATES)})"
_STATE = "|".join([_CODE, *STATES.values()])
# "Victoria" needs a comma, a bracket or its own postcode beside it: Mount Victoria is in NSW.
_SUBURB_LINE = re.compile(
    rf"""(?P<name>.*?)
    (?:(?:[ ,(]+(?={_CODE}\b) | [ ]?[,(][ ]? | [ ](?!victoria(?![ ]3)))
       (?P<state>{_STATE.replace(" ", "[ ]")})\.?\)?)?
    (?:[ ,(]+(?P<postcode>\d{{4}})\)?)? (?:,?[ ]australia)?""",
    re.VERBOSE | re.IGNORECASE,
)
_ABS_NAME = re.compile(r"(?P<name>.+?) ?\((?:(?P<district>.+) [-\u2013] )?(?P<state>[^()]+)\)")
# The ABS counts people and land under these, as if they were suburbs.
_NOT_A_PLACE = re.compile(
    r"(no usual address|migratory\W+offshore|outside australia)\b", re.IGNORECASE
)
_NO_ADDRESS = re.compile(
    r"(on|upon|by) (request|application)|withheld|disclosed|confidential|suppressed"
    r"|not (available|provided|supplied)|contact (the )?agent|^(address )?(hidden|unknown|tb[ac])$",
    re.IGNORECASE,
)
_NOT_A_SUBURB = re.compile(rf"\d|^(all\b|surround)|^({_STATE})$", re.IGNORECASE)
_NUMBERED_STREET = re.compile(r"\d\w?,? [^\d,]{3,}$")
_STREET = re.compile(r"\d|\b(street|road|avenue|drive|st$|rd|ave|hwy|highway)\b", re.IGNORECASE)


class Place(Struct, frozen=True):
    """`notes` name what was left out."""

    suburb: str | None
    state: str | None
    postcode: str | None
    notes: tuple[str, ...]


def default_state(text: str | None) -> str | None:
    if text and not state_code(text):
        raise AriError(f"--state {text} is not a state. Write one of {', '.join(STATES)}.")
    return state_code(text) if text else None


@lru_cache(maxsize=32_768)
def place(suburb: str, state: str, postcode: str, default: str | None) -> Place:
    """The suburb's cell may hold the other two: "Bondi NSW 2026"."""
    notes: list[str] = []
    name, own_state, own_postcode = split_suburb(suburb)
    state, postcode = state or own_state, postcode or own_postcode
    tidy = ordinary_case(needed("suburb", name, suburb_name)) if suburb else None
    digits = optional("postcode", postcode, read_postcode, notes)
    code = needed("state", state, read_state) if state else (digits and state_of(digits))
    if tidy and not (code := code or default):
        raise ValueError(f"{tidy!r} has no state; add a state column, or use --state")
    return Place(tidy, code or None, digits, tuple(notes))


def suburbs_served(text: str, default: str | None, notes: list[str]) -> tuple[Suburb, ...] | None:
    """None if nothing in the text can be read."""
    found: dict[str, Suburb] = {}
    for item in _items(text):
        if optional("suburb served", split_suburb(item)[0] or item, suburb_name, notes):
            served = place(item, "", "", default)
            notes += served.notes
            suburb = Suburb(served.suburb or "", served.state or "", served.postcode)
            found.setdefault(suburb.id, suburb)
    return tuple(found.values()) if found or not text else None


def is_australia(country: str) -> bool:
    return words(country) in ("au", "aus", "aust", "australia")


def street_address(text: str) -> str:
    """Empty if the text only says that the address is not given."""
    if text[:1] not in "123456789" and _NO_ADDRESS.search(text):
        return ""
    if len(text) > LONGEST_LINE or is_error(text):
        raise ValueError("is not an address")
    return text if text.isascii() else one_line(text)


def split_address(address: str, suburb: str) -> tuple[str, str]:
    """The street and the suburb, where the address may be "1 Gum St, Bondi NSW 2026"."""
    if "," not in address and not _may_hold_suburb(address, suburb):
        return address, suburb
    rest, state, postcode = split_suburb(address)
    is_full = bool(state or postcode)
    parts = _at_comma(rest, suburb, is_full) if "," in address else None
    if not (parts := parts or _at_space(rest, suburb, is_full)):
        return address, suburb
    street, name = parts
    return street, ", ".join(filter(None, (name, state, postcode))) if is_full else suburb or name


def _may_hold_suburb(address: str, suburb: str) -> bool:
    """A quick test, which most addresses fail."""
    if suburb:
        return suburb.lower() in address.lower()
    return not ends_street(address)


def _at_comma(text: str, suburb: str, is_full: bool) -> tuple[str, str] | None:
    """`is_full` means that a state or a postcode followed the text."""
    street, _, name = (part.strip() for part in text.rpartition(","))
    if suburb:
        is_suburb = name_key(name) == name_key(split_suburb(suburb)[0])
    else:
        follows_street = is_full or _NUMBERED_STREET.search(street)
        is_suburb = bool(name and follows_street and not _STREET.search(name))
    return (street, name) if is_suburb else None


def _at_space(text: str, suburb: str, is_full: bool) -> tuple[str, str] | None:
    if not suburb:
        return street_and_suburb(text) if is_full else None
    street, name = text[: -len(suburb)], text[-len(suburb) :]
    is_suburb = name.lower() == suburb.lower() and street.endswith(" ") and ends_street(street)
    return (street.strip(), name) if is_suburb else None


def split_abs_name(text: str) -> tuple[str, str | None, str | None]:
    """The name, district and state's code in "Springfield (Ipswich - Qld)" or "Coburg (Vic.)"."""
    match = _ABS_NAME.fullmatch(text)
    if match and (state := state_code(match["state"])):
        return match["name"], match["district"], state
    return text, None, None


def split_suburb(text: str) -> tuple[str, str, str]:
    """The name, state and postcode in "Bondi NSW 2026". Any of them may be empty."""
    head, bracket, tail = text[:LONGEST_LINE].rpartition(")")
    name, district, state = split_abs_name(head + bracket)
    match = _SUBURB_LINE.fullmatch(f"{name} {state}{tail}" if district else text[:LONGEST_LINE])
    part = match.groupdict("") if match else {}
    return part.get("name", text).strip(" ,."), part.get("state", ""), part.get("postcode", "")


def _items(text: str) -> list[str]:
    """A state or a postcode after a comma belongs to the suburb before it."""
    items: list[str] = []
    for piece in re.split(r"[,;|/\n\u2022]| & | and ", text.strip().strip("[]")):
        item = " ".join(piece.split()).strip("'\"-. ")
        is_tail = re.fullmatch(rf"({_STATE})( \d{{4}})?|\d{{4}}", item, re.IGNORECASE)
        if is_tail and items and not items[-1][-1].isdigit():
            items[-1] += f", {item}"
        elif item:
            items.append(item)
    return items


def is_place(name: str) -> bool:
    return not _NOT_A_PLACE.match(name)


def suburb_name(text: str) -> str:
    if _NOT_A_SUBURB.search(text) or not is_place(text):
        raise ValueError("is not the name of a suburb")
    return read_name(text)


def read_state(text: str) -> str:
    if code := state_code(text):
        return code
    raise ValueError(f"is not one of {', '.join(STATES)}")
