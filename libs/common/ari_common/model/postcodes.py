"""Australian postcodes, and the state that each one settles."""

import re

_RANGES = (
    ("0200", "0299", "ACT"),
    ("0800", "0999", "NT"),
    ("1000", "2599", "NSW"),
    ("2600", "2618", "ACT"),
    ("2619", "2899", "NSW"),
    ("2900", "2920", "ACT"),
    ("2921", "2999", "NSW"),
    ("3000", "3999", "VIC"),
    ("4000", "4999", "QLD"),
    ("5000", "5999", "SA"),
    ("6000", "6999", "WA"),
    ("7000", "7999", "TAS"),
    ("8000", "8999", "VIC"),
    ("9000", "9999", "QLD"),
)
# Kept for post-office boxes and for those who receive mail in bulk.
_MAIL_ONLY = (
    ("0200", "0299"),
    ("0900", "1999"),
    ("5800", "5999"),
    ("6800", "6999"),
    ("7800", "9999"),
)
# Adelaide Airport, and Torrens and Garden Islands.
_PLACES_AMONG_THEM = ("5950", "5960")
ACROSS_A_BORDER = frozenset(
    {"0872", "2406", "2540", "2611", "2618", "2620", "3644", "3691", "3707"}
    | {"4375", "4377", "4380", "4383", "4385", "4825"}
)


def read_postcode(text: str) -> str:
    """Four digits. A ValueError says what to write instead."""
    # Spreadsheets drop the zero of 0800, and may add an apostrophe, a comma or ".0".
    match = re.fullmatch(r"'?(0?[289][0-9]{2}|[1-9],?[0-9]{3})([.,]00?)?", text)
    if not match:
        raise ValueError("is not an Australian postcode; write four digits or leave it blank")
    return match[1].replace(",", "").zfill(4)


def state_of(postcode: str) -> str | None:
    """None if the postcode crosses a border."""
    if postcode in ACROSS_A_BORDER:
        return None
    return next((state for first, last, state in _RANGES if first <= postcode <= last), None)


def is_mail_only(postcode: str) -> bool:
    is_in_range = any(first <= postcode <= last for first, last in _MAIL_ONLY)
    return is_in_range and postcode not in _PLACES_AMONG_THEM
