"""Where a place is, and whether that is in Australia."""

import re
from typing import Any, NamedTuple

from ari_common.model.places import state_code
from ari_sources.files.places import is_australia
from ari_sources.places.place import Place

# West, south, east, north. One box would take in parts of Timor and New Guinea.
_AUSTRALIA = ((112.0, -44.0, 160.0, -11.0), (141.5, -11.0, 143.5, -10.0))
_DEGREES = re.compile(r"-?\d{1,3}(\.\d+)?")
_DEEPEST = 3  # A MultiPolygon: polygons, rings, points.


class Point(NamedTuple):
    longitude: float
    latitude: float

    @property
    def is_australian(self) -> bool:
        x, y = self
        return any(w <= x <= e and s <= y <= n for w, s, e, n in _AUSTRALIA)


def centre(geometry: dict[str, Any] | None) -> Point | None:
    """The point itself, or the middle of the box around a building."""
    points = _points((geometry or {}).get("coordinates"), _DEEPEST)
    if not points:
        return None
    return Point(*(round((min(axis) + max(axis)) / 2, 7) for axis in zip(*points, strict=True)))


def is_australian(place: Place, point: Point | None) -> bool:
    if place.country.strip():
        return is_australia(place.country)
    if point:
        return point.is_australian
    # WA is also Washington, where a postcode has five digits.
    if state_code(place.state) and re.fullmatch(r"\d{4}", place.postcode):
        return True
    return any(phone.startswith("+61") for phone in place.phones)


def _points(coordinates: object, depth: int) -> list[Point]:
    match coordinates:
        case [int() | float() as x, int() | float() as y, *_]:
            return [Point(x, y)]
        case [str(x), str(y), *_] if _DEGREES.fullmatch(x) and _DEGREES.fullmatch(y):
            return [Point(float(x), float(y))]
        case list() if depth:
            return [point for part in coordinates for point in _points(part, depth - 1)]
    return []
