"""The key's plan, and the behaviour that Domain leaves undocumented."""

from dataclasses import dataclass, field
from typing import Literal

AccessLevel = Literal["basic", "detailed", "full"]

AGENTS_LISTINGS = "agents_listings"
LOCATOR = "locator"


@dataclass(kw_only=True, eq=False)
class Options:
    """Each is read at every request, so it can be changed while the server runs."""

    api_key: str | None = "key_" + "5a9db0c5" * 4  # None accepts any key.
    client_id: str = "client_" + "c11e9701" * 4
    client_secret: str = "secret_" + "5ec2e702" * 4
    packages: set[str] = field(default_factory=lambda: {AGENTS_LISTINGS, LOCATOR})
    access_level: AccessLevel = "detailed"
    daily_limit: int = 500
    per_minute: int | None = None
    max_page_size: int = 100
    max_listing_page_size: int = 200
    send_total_count: bool = True
    unknown_suburb: Literal["empty_array", "empty_body", "not_found"] = "empty_array"
    closed_agency: Literal["not_found", "archived"] = "not_found"
