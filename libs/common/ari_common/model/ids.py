"""Ids are text. Domain's are its numbers, and any other is made from what identifies the record."""

import hashlib
import re
from typing import Any

PATTERN = "[1-9][0-9]{0,18}|r[0-9a-f]{14}"

_LARGEST_NUMBER = 2**63 - 1


def is_id(text: str) -> bool:
    return re.fullmatch(PATTERN, text) is not None


def record_id(source: str, kind: str, *key: str) -> str:
    """It holds no name, and its letter keeps it apart from Domain's numbers."""
    return "r" + digest_of(source, kind, *key)[:14]


def domain_number(id: Any) -> int | None:
    """Domain's number, from a number or its digits. None for anything else."""
    if isinstance(id, str) and id.isascii() and id.isdigit() and len(id) < 20:
        id = int(id)
    return id if type(id) is int and 0 < id <= _LARGEST_NUMBER else None


def digest_of(*parts: str) -> str:
    return hashlib.blake2b("\n".join(parts).encode(), digest_size=10).hexdigest()
