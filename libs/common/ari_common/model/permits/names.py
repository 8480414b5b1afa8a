"""The names that permits, loader and exporter must agree on."""

import hashlib
import re
from datetime import date
from functools import lru_cache

import msgspec

from ari_common.errors import AriError
from ari_common.text import slugify

DETAILS, LOOKUP_DETAILS = "details", "lookup-details"
# The window of this day has a layer's rows that have no date. The loader's views know it too.
NO_DAY = date(1800, 1, 1)

_NOT_ALPHANUMERIC = re.compile(r"[\W_]")
_NOT_ONE_PARCEL = re.compile(r"[,;|&]|\d[Ee]\+\d")
_NO_FILLER = re.compile("[1-8]")


def permit_id(portal: str, number: str) -> str:
    return f"{portal}/{number}"


def bare_parcel(parcel: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", parcel).upper()


def shown_parcel_key(parcel: str | None) -> str | None:
    """None for what stands in a record for no parcel, or for several: 0000, TBD, 1.2E+11, 12;13."""
    if not parcel or _NOT_ONE_PARCEL.search(parcel):
        return None
    key = bare_parcel(parcel)
    return key if 3 <= len(key) <= 100 and _NO_FILLER.search(key) else None


def fingerprint(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="deterministic")).hexdigest()[:12]


def safe_name(text: str) -> str:
    """Stable, fit for a path on any system, and shared with no other text."""
    if re.fullmatch(r"[A-Z0-9]{1,60}", text):
        return text.lower()
    return f"{slugify(text, max_length=60) or 'x'}-{fingerprint(text)}"


@lru_cache(maxsize=4096)
def license_key(number: str | None) -> str | None:
    """None for what stands in a record for no licence: N/A, 0, 99999, 123456, OWNER-1."""
    key = bare_parcel(number or "")
    digits = re.sub(r"\D", "", key).lstrip("0")
    is_filler = (
        not digits
        or (len(set(digits)) == 1 and (digits[0] == "9" or key.isdigit()))
        or (len(key) > 2 and "1234567890".startswith(key))
    )
    is_excuse = re.search("OWN|SELF|EXEMPT|NONE|PEND|TBD|TEMP|UNKN|^OB|^NA", key)
    return None if is_filler or is_excuse or len(key) > 40 else key


def county_name(county: str) -> str:
    return county.replace("-", " ").title()


def anchor(number: str) -> str:
    """Of a permit, on the page that shows it."""
    return "permit-" + re.sub(r"[^a-z0-9]+", "-", number.lower())


def county_key(county: str) -> str:
    if not (key := slugify(county, max_length=60).removesuffix("-county")):
        raise AriError(f"{county!r} is not the name of a county.")
    return key


def portal_name(county: str, key: str) -> str:
    """Also the name of its budget."""
    return f"portal-{county_key(county)}-{slugify(key, max_length=40)}"
