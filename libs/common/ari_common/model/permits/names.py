"""The names that permits, loader and exporter must agree on."""

import hashlib
import re
from datetime import date

import msgspec

from ari_common.text import slugify

DETAILS, LOOKUP_DETAILS = "details", "lookup-details"
# The window of this day has a layer's rows that have no date. The loader's views know it too.
NO_DAY = date(1800, 1, 1)


def permit_id(portal: str, number: str) -> str:
    return f"{portal}/{number}"


def bare_parcel(parcel: str) -> str:
    return re.sub(r"[\W_]", "", parcel).upper()


def shown_parcel_key(parcel: str | None) -> str | None:
    """None for what stands in a record for no parcel, or for several: 0000, TBD, 1.2E+11, 12;13."""
    if not parcel or re.search(r"[,;|&]|\dE\+\d", parcel, re.IGNORECASE):
        return None
    key = bare_parcel(parcel)
    return key if 3 <= len(key) <= 100 and re.search("[1-8]", key) else None


def fingerprint(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="deterministic")).hexdigest()[:12]


def safe_name(text: str) -> str:
    """Stable, fit for a path on any system, and shared with no other text."""
    if re.fullmatch(r"[A-Z0-9]{1,60}", text):
        return text.lower()
    return f"{slugify(text, max_length=60) or 'x'}-{fingerprint(text)}"
