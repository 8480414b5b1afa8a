"""Numbers as people write them."""

import re
from decimal import Decimal

_NUMBER = re.compile(
    r"""(?P<sign>[-+]?) (?:(?:aud?|a)?[ ]?\$|aud)? [ ]?
    (?P<whole>\d+ | [1-9]\d{0,2} (?P<mark>[,.'\u2019 ]) \d{3} (?:(?P=mark)\d{3})*)
    (?:(?!(?P=mark)) (?:\.|,(?!\d{3})) (?P<fraction>\d+))?
    (?:e(?P<exponent>[-+]?\d{1,3}) | [ ]?(?P<scale>[km]))? [ ]? (?:\$|aud)?""",
    re.VERBOSE | re.IGNORECASE,
)
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+|\d+[.,]\d+E\d+", re.IGNORECASE)
_SCALES = {"": 0, "k": 3, "m": 6}


def is_rounded(id: str) -> bool:
    """A spreadsheet takes a long id for a number, and saves it as 1.23457E+11."""
    return bool(_ROUNDED.fullmatch(id))


def read_number(text: str) -> Decimal:
    """Read "1,300", "$2.45m" or "2 450 000,50". A ValueError says what to write instead."""
    match = _NUMBER.fullmatch(text.replace("\N{MINUS SIGN}", "-"))
    if not match:
        raise ValueError("is not a number; write plain digits or leave it blank")
    part = match.groupdict("")
    digits = re.sub(r"\D", "", part["whole"]) + "." + part["fraction"]
    exponent = part["exponent"] or _SCALES[part["scale"].lower()]
    if not exponent and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
        raise ValueError("could be thousands or a fraction; write it without a thousands mark")
    number = Decimal(f"{part['sign']}{digits}e{exponent}")
    if abs(number) > 2**63 - 1:
        raise ValueError("is too large; correct it or leave it blank")
    return number
