"""Recognises the replies that mean the same from any vendor."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

from ari_permits.portals.errors import Blocked, Transient, UnknownPage

LONGEST_WAIT = 24 * 3600

_CHALLENGE = re.compile(r"<title>\s*(Just a moment|Attention Required)", re.IGNORECASE)
_LOGIN = re.compile(r"//login\.|/(login|signin)(\.\w+)?/?$", re.IGNORECASE)


def check_reply(status: int, headers: Mapping[str, str], body: str) -> None:
    if headers.get("cf-mitigated") == "challenge" or _CHALLENGE.search(body):
        raise Blocked("challenge", "the portal asks for proof of a human visitor")
    if "Requests quota exceeded" in body[:500]:  # MaintStar's throttle, with any status.
        status = 429
    if status == 401:
        raise Blocked("login", "the portal asks for a login (HTTP 401)")
    if status in (403, 451):
        raise Blocked("block", f"the portal refuses us (HTTP {status})")
    if status == 429 and re.search(r"error\D{0,40}1015\b", body, re.IGNORECASE):
        raise Blocked("block", "the portal's firewall has banned us for a time (error 1015)")
    if status in (408, 429) or status >= 500:
        wait = retry_after(headers.get("retry-after", ""), datetime.now(UTC))
        raise Transient(f"the portal answered HTTP {status}", status, wait)


def check_destination(base_url: str, url: str) -> None:
    address, _, route = url.partition("#")
    address = address.partition("?")[0]
    if _LOGIN.search(address) or _LOGIN.search(route.partition("?")[0]):
        raise Blocked("login", "the portal asks for a login")
    if not is_same_site(base_url, url):
        raise UnknownPage(f"the portal points to another site, {address}; check base_url")


def is_same_site(base_url: str, url: str) -> bool:
    """The same host and port, and no step down from https."""
    try:
        home, there = urlsplit(base_url), urlsplit(url)
        sites = {(u.hostname, None if u.port in (80, 443) else u.port) for u in (home, there)}
    except ValueError:
        return False
    return len(sites) == 1 and there.scheme in (home.scheme, "https")


def retry_after(header: str, now: datetime) -> float | None:
    try:
        if header.strip().isdecimal():
            seconds = float(header)
        else:
            when = parsedate_to_datetime(header)
            seconds = (when.replace(tzinfo=when.tzinfo or UTC) - now).total_seconds()
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0), LONGEST_WAIT)
