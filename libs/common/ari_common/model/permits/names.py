"""The names that permits, loader and exporter must agree on."""

import hashlib
import re

import msgspec

from ari_common.text import slugify

DETAILS, LOOKUP_DETAILS = "details", "lookup-details"


def permit_id(portal: str, number: str) -> str:
    return f"{portal}/{number}"


def fingerprint(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="deterministic")).hexdigest()[:12]


def safe_name(text: str) -> str:
    """Stable, fit for a path on any system, and shared with no other text."""
    if re.fullmatch(r"[A-Z0-9]{1,60}", text):
        return text.lower()
    return f"{slugify(text, max_length=60) or 'x'}-{fingerprint(text)}"
