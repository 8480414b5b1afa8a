"""Phone numbers and email addresses, each in one spelling. None means that the text is not one."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import phonenumbers
from phonenumbers import PhoneNumber, PhoneNumberFormat

_AUSTRALIA = 61
# The library would read letters as a keypad does, and so make a number of "4.9157E+08".
_PHONE = re.compile(
    r"""(?:(?:tel|ph|phone|mob|mobile|[mpt])[:. ]*)?
    (?P<number>[+(]*\d[\d ()./-]{4,30}?) (?:(?<=\d{6})[.,]00?)?
    (?P<extension>,?[ ]?(?:ext\.?|x)[ ]?\d{1,5})?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Shapes, since the library's list of allotted ranges lags behind new ones and changes by release.
_AUSTRALIAN = re.compile(r"[23478]\d{8}|1[38]00\d{6}|13\d{4}")
# Not what people type to get past a form, such as 0400 000 000 or 0412 345 678.
_MOBILE = re.compile(r"(?:(?:0011)?61)?0?(4(?!(\d)\2{7}|12345678)\d{8})")
_EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@(?:[\w-]{1,63}\.){1,8}[a-z][\w-]{1,62}")
_OFFICE_MAILBOX = re.compile(
    r"(info|admin|office|sales|rentals?|reception|contact|hello|team|mail|enquir\w+|leasing|pm)"
    r"\d*@"
)
_NO_MAILBOX = re.compile(r"(no[-_.]?(e?mail|reply)|none|na|unknown|test)@")
_ANY_SITE_S_PAGE = re.compile(r"(^|/)(home|index\.\w+|(contact|about)(-us)?)$")
_ANYONES = re.compile(
    r"(gmail|hotmail|outlook|live|yahoo|icloud|bigpond|optusnet|iinet|facebook|realestate|domain)\."
)


def phone_number(text: str) -> str | None:
    """As it is written at home: "0491 570 156" for "+61491570156" or "491570156.0"."""
    number = _parse(text)
    if number is None:
        return None
    is_local = number.country_code == _AUSTRALIA
    style = PhoneNumberFormat.NATIONAL if is_local else PhoneNumberFormat.INTERNATIONAL
    return phonenumbers.format_number(number, style)


@lru_cache(maxsize=1024)
def phone_key(text: str) -> str | None:
    """The same for every spelling of one number: "+61491570156". An extension is left off."""
    number = _parse(text)
    return phonenumbers.format_number(number, PhoneNumberFormat.E164) if number else None


def email_address(text: str) -> str | None:
    """In lower case, from "Pat@Example.com", "mailto:pat@example.com" or "Pat <pat@…>"."""
    address = text.strip().lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    if named := re.fullmatch(r"[^<>@]*<([^<>]+)>", address):
        address = named[1]
    address = address.removeprefix("mailto:").strip("';, ")
    return address if _EMAIL.fullmatch(address) else None


def personal_contacts(profile: Mapping[str, Any]) -> tuple[str, ...]:
    """Its mobiles and its email. A landline, or a mailbox such as info@, is the office's."""
    phones = (re.sub(r"\D", "", text) for text in map(profile.get, ("mobile", "phone")) if text)
    mobiles = sorted({f"+61{found[1]}" for found in map(_MOBILE.fullmatch, phones) if found})
    email = email_of(profile)
    return (*mobiles, email) if email and not _OFFICE_MAILBOX.match(email) else tuple(mobiles)


def email_of(profile: Mapping[str, Any]) -> str:
    """Empty for what people type to get past a form, such as noemail@."""
    email = (profile.get("email") or "").lower()
    return "" if _NO_MAILBOX.match(email) else email


def website_of(profile: Mapping[str, Any]) -> tuple[str, str]:
    """The host and path of its website, or else the host of its email, unless that is anyone's."""
    url = (profile.get("website") or email_of(profile).partition("@")[2]).lower()
    host, _, path = re.sub(r"^(\w+://)?(www\.)?|[?#].*", "", url).partition("/")
    path = _ANY_SITE_S_PAGE.sub("", path.strip("/"))
    return ("", "") if not path and _ANYONES.match(host) else (host, path)


def _parse(text: str) -> PhoneNumber | None:
    plain = re.sub(r"[\u2010-\u2015]", "-", " ".join(unicodedata.normalize("NFKC", text).split()))
    if re.fullmatch(r"\d{1,3}(,\d{3})+", plain):  # A spreadsheet's thousands marks.
        plain = plain.replace(",", "")
    match = _PHONE.fullmatch(plain.lstrip("'"))
    if not match:
        return None
    try:
        number = phonenumbers.parse(match["number"] + (match["extension"] or ""), "AU")
    except phonenumbers.NumberParseException:
        return None
    if number.country_code == _AUSTRALIA:
        return number if _AUSTRALIAN.fullmatch(str(number.national_number)) else None
    return number if phonenumbers.is_possible_number(number) else None
