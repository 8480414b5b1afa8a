"""Where facts come from, and how a page credits each."""

import re

from msgspec import Struct

from ari_common.errors import AriError

DOMAIN = "domain"
OWN = "own"
SEED = "seed"
CORRECTION = "correction"


class Credit(Struct, frozen=True, omit_defaults=True):
    """How a page acknowledges a source."""

    text: str
    url: str | None = None
    licence: str | None = None


def default_credit(source: str) -> Credit:
    if source == DOMAIN:
        return Credit("Powered by Domain", "https://www.domain.com.au/")
    return Credit("The directory's own records" if source in (OWN, SEED) else f"Data from {source}")


def checked_name(name: str) -> str:
    """A name that an operator may give to a source."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name):
        raise AriError("A source's name is up to 40 lower-case letters, digits, - and _.")
    if name in (DOMAIN, SEED, CORRECTION):
        raise AriError(f"ARI keeps the name {name} for itself. Choose another, such as {OWN}.")
    return name
