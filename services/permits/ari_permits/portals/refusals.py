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
    """Refuses a login page, another host or port, and a step down from https."""
    try:
        home, there = urlsplit(base_url), urlsplit(url)
        ports = [None if u.port in (80, 443) else u.port for u in (home, there)]
    except ValueError:
        raise UnknownPage("the portal points to a malformed address") from None
    if _LOGIN.search(f"//{there.hostname}{there.path}") or _LOGIN.search(there.fragment):
        raise Blocked("login", "the portal asks for a login")
    same_site = (home.hostname, ports[0]) == (there.hostname, ports[1])
    if not same_site or there.scheme not in (home.scheme, "https"):
        raise UnknownPage(
            f"the portal points to another site, {there.scheme}://{there.netloc}; "
            "if it has moved, change base_url"
        )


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
