"""One update for each message of a feed. Putting them in order is the importer's work."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from ari_common.text import one_line
from ari_sources.files.members import Wanted, members
from ari_sources.files.reading import BadRow, LeftOut, ListingUpdate, Reading, ReadOptions
from ari_sources.files.values import needed, optional
from ari_sources.reaxml.addresses import is_abroad
from ari_sources.reaxml.agents import listing_agents
from ari_sources.reaxml.elements import text_of
from ari_sources.reaxml.listings import CHANNELS, listing_fields
from ari_sources.reaxml.packing import packed
from ari_sources.reaxml.stream import Message, messages
from ari_sources.reaxml.times import read_time

FEEDS = Wanted(re.compile(r"(?i).*\.xml"), ".xml file", max_bytes=2_000_000_000)
RENTAL = "a rental"
ABROAD = "not in Australia"

_RENTALS = ("rental", "holidayRental")


def read_listings(path: Path, options: ReadOptions) -> Reading:
    return Reading(packed(updates(path, options)))


def updates(path: Path, options: ReadOptions) -> Iterator[ListingUpdate | LeftOut | BadRow]:
    encoding = None if options.encoding == ReadOptions().encoding else options.encoding
    for member in members(path, FEEDS):
        for message in messages(member, encoding):
            try:
                yield _row(message, member.name)
            except ValueError as error:
                yield BadRow(message.line, str(error), member.name)


def _row(message: Message, file: str | None) -> ListingUpdate | LeftOut:
    listing = message.element
    if listing.tag in _RENTALS:
        return LeftOut(message.line, RENTAL, file)
    if listing.tag not in CHANNELS:
        raise ValueError(f"{listing.tag[:60]!r} is not a kind of listing")
    if is_abroad(listing):
        return LeftOut(message.line, ABROAD, file)
    notes: list[str] = []
    office = needed("agentID", text_of(listing.find("agentID")), str.upper)
    key = needed("uniqueID", one_line(listing.findtext("uniqueID", "")), str)
    at = _modified(message, notes)
    fields = listing_fields(listing, notes)
    agents = listing_agents(listing, office, notes)
    return ListingUpdate(message.line, file, office, key, at, fields, agents, tuple(notes))


def _modified(message: Message, notes: list[str]) -> datetime:
    text = message.element.get("modTime", "").strip().lower()
    if text and (at := needed("modTime", text, read_time)):
        return at
    if at := optional("date", message.exported.strip(), read_time, []):
        notes.append("no modTime, so the date of the file is used")
        return at
    raise ValueError("no modTime")
