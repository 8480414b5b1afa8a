"""The stand-in's own account of what it was asked."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(slots=True)
class Call:
    """One request, noted as it arrives."""

    method: str
    url: str  # Path and query, percent-decoded.
    body: bytes
    at: datetime
    status: int | None = None  # None until answered, and for good if the connection is reset.
