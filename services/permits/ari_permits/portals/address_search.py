"""A search by address, at any vendor: which spellings to ask for, and which rows to believe."""

import re
from collections.abc import Awaitable, Callable, Iterator

from msgspec.structs import replace

from ari_common.model.permits.addresses import (
    Address,
    is_at,
    may_be_at,
    read_address,
    standard_direction,
    street_spellings,
)
from ari_common.model.permits.records import Permit
from ari_permits.portals.adapter import Listing
from ari_permits.portals.errors import Unsearchable
from ari_permits.portals.values import searchable


async def search_address(text: str, ask: Callable[[Address], Awaitable[Listing]]) -> Listing:
    """The permits at the address, among those that `ask` lists for a spelling of it.

    It is empty only if no spelling finds any, nor a row that may be there.
    """
    asked, rows = searchable(text), list[Permit]()
    for spelling in spellings(asked, text):
        listing = await ask(spelling)
        rows += listing.permits
        if not listing.complete or any(is_shown_at(row, asked) for row in listing.permits):
            break
    return sifted(replace(listing, permits=tuple(rows)), asked)


def sifted(listing: Listing, asked: Address) -> Listing:
    """Keeps the rows at the address, and names the others as `doubtful` or `elsewhere`."""
    here = tuple(row for row in listing.permits if is_shown_at(row, asked))
    _check_one_street(here, asked)
    kept = {row.number for row in here}
    others = [row for row in listing.permits if row.number not in kept]
    doubtful = {row.number: row for row in others if _may_be_at(row, asked)}
    if doubtful and listing.complete and not here:
        first, *_ = doubtful.values()
        shown = f"at {first.address}" if first.address else "with no address"
        raise Unsearchable(
            f"the portal lists {first.number} {shown}, which may or may not be {asked.line}"
        )
    elsewhere = tuple(row.number for row in others if row.number not in doubtful)
    return replace(listing, permits=here, doubtful=tuple(doubtful), elsewhere=elsewhere)


def spellings(address: Address, text: str) -> Iterator[Address]:
    """A portal finds only its own spelling of a street, and says nothing of the others."""
    for street in street_spellings(address.street):
        yield replace(address, street=street)
    if not address.direction or address.street[0].isdecimal():
        return
    # North Shore Dr may be a street's whole name, and a record may have no direction at all.
    words = re.findall(r"[A-Z]{4,}", text.upper().partition(address.street)[0])
    if words and standard_direction(words[-1]) == address.direction:
        yield replace(address, direction="", street=f"{words[-1]} {address.street}")
    yield replace(address, direction="")


def as_text(address: Address) -> str:
    """For a search box. It stops before the suffix, which each city spells in its own way."""
    return replace(address, suffix="", post_direction="").line


def house_number(address: Address) -> str:
    """For a form's box, which has no room for the rest of 12A or 12 1/2."""
    return re.sub(r"(?<=\d)( ?-?[A-Z]| \d/\d)$", "", address.number)


def is_shown_at(permit: Permit, asked: Address) -> bool:
    shown = read_address(permit.address or "")
    return shown is not None and is_at(shown, asked)


def _check_one_street(permits: tuple[Permit, ...], asked: Address) -> None:
    """With no suffix, a question fits both OAK ST and OAK CT."""
    shown = filter(None, (read_address(permit.address or "") for permit in permits))
    if len(suffixes := {address.suffix for address in shown if address.suffix}) > 1:
        raise Unsearchable(f"{asked.line} needs a suffix: {' or '.join(sorted(suffixes))}")


def _may_be_at(permit: Permit, asked: Address) -> bool:
    """It shows no address, one that cannot be read, or one that is nearly the same."""
    if not permit.address:
        return True
    if shown := read_address(permit.address):
        return may_be_at(shown, asked)
    return house_number(asked) in re.findall(r"\d+(?:-\d+)?", permit.address)
