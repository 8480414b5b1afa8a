"""Keeps the open Australian agencies in a file of places, and says why each other is left out."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from ari_common.errors import AriError
from ari_common.text import one_line
from ari_sources.files.members import Member, Wanted, members
from ari_sources.files.reading import BadRow, Entry, LeftOut, Reading, ReadOptions, Row
from ari_sources.places import geography
from ari_sources.places.agencies import agency
from ari_sources.places.geojson import features
from ari_sources.places.individuals import is_individual
from ari_sources.places.overture import OVERTURE
from ari_sources.places.place import Feature, Publisher
from ari_sources.places.tags import ALL_THE_PLACES, OPENSTREETMAP

MAPS = Wanted(
    re.compile(r"(?i).*\.(geojson(l|s|seq)?|ndjson|jsonl)"),
    ".geojson file",
    max_bytes=5_000_000_000,
)
OTHER_TRADE = "not a real-estate agency"
ABROAD = "not in Australia"
CLOSED = "closed"
INDIVIDUAL = "an individual agent"

_PUBLISHERS = (ALL_THE_PLACES, OPENSTREETMAP, OVERTURE)
_FEATURES_TO_TELL_BY = 100


class _Found(NamedTuple):
    member: Member
    line: int
    feature: Feature


def read_places(path: Path, options: ReadOptions) -> Reading:
    found = _found(members(path, MAPS), options.encoding)
    top = list(islice(found, _FEATURES_TO_TELL_BY))
    if not top:
        raise AriError(f"{path} has no places.")
    publisher = next(filter(None, (_publisher(first.feature) for first in top)), None)
    if publisher is None:
        raise AriError(
            f"{top[0].member.label}, line {top[0].line}: these places are not as Overture, "
            "OpenStreetMap or All the Places gives them, so their licence is not known. "
            "Import the file as it was downloaded."
        )
    rows = (_row(each, publisher, options.min_confidence) for each in chain(top, found))
    return Reading(rows, source=publisher.source, credit=publisher.credit)


def _found(files: Iterator[Member], encoding: str) -> Iterator[_Found]:
    for member in files:
        for line, value in features(member, encoding):
            try:
                yield _Found(member, line, msgspec.convert(value, Feature))
            except msgspec.ValidationError:
                yield _Found(member, line, Feature())


def _publisher(feature: Feature) -> Publisher | None:
    return next((publisher for publisher in _PUBLISHERS if publisher.made(feature)), None)


def _row(found: _Found, publisher: Publisher, min_confidence: float) -> Row:
    member, line, feature = found
    own = _publisher(feature)
    if own is None:
        return BadRow(line, f"not a place as {publisher.source} gives them", member.name)
    if own is not publisher:
        raise AriError(
            f"{member.label}, line {line}: a place from {own.source} follows those from "
            f"{publisher.source}. Their licences differ, so import them one at a time."
        )
    try:
        return _entry(found, publisher, min_confidence)
    except (ValueError, msgspec.ValidationError) as error:
        return BadRow(line, str(error), member.name)


def _entry(found: _Found, publisher: Publisher, min_confidence: float) -> Entry | LeftOut:
    line, file = found.line, found.member.name
    place = publisher.estate_agent(found.feature)
    if place is None:
        return LeftOut(line, OTHER_TRADE, file)
    point, key = geography.centre(found.feature.geometry), one_line(place.key)
    if not geography.is_australian(place, point):
        return LeftOut(line, ABROAD, file, key)
    if place.is_closed:
        return LeftOut(line, CLOSED, file, key)
    if place.may_be_a_person and is_individual(place):
        return LeftOut(line, INDIVIDUAL, file, key)
    if place.confidence is not None and place.confidence < min_confidence:
        note = f"{one_line(place.name, 60)} is left out, with a confidence of {place.confidence:g}"
        return LeftOut(line, f"a confidence under {min_confidence:g}", file, key, (note,))
    notes: list[str] = []
    party = agency(place, point, notes)
    return Entry(line, party, notes=tuple(notes), file=file)
