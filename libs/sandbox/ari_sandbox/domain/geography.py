"""Just enough of Australia to make addresses believable."""

from typing import NamedTuple

from ari_sandbox.domain.model import Place


class State(NamedTuple):
    postcode: str
    area_code: str
    latitude: float
    longitude: float


STATES = {
    "ACT": State("2600", "02", -35.28, 149.13),
    "NSW": State("2000", "02", -33.87, 151.21),
    "NT": State("0800", "08", -12.46, 130.84),
    "QLD": State("4000", "07", -27.47, 153.03),
    "SA": State("5000", "08", -34.93, 138.60),
    "TAS": State("7000", "03", -42.88, 147.33),
    "VIC": State("3000", "03", -37.81, 144.96),
    "WA": State("6000", "08", -31.95, 115.86),
}

# Every state has these two invented suburbs. They stand for "next door", because real neighbours
# would make a suburb's contents depend on which others had been asked for.
NEIGHBOURS = ("Wattlebird Junction", "Lorikeet Heights")


def state_of(place: Place) -> State:
    """The place's state, or New South Wales for the few territories that have none."""
    return STATES.get(place.state, STATES["NSW"])


def coordinates(place: Place, spot: int) -> tuple[float, float]:
    """A steady point for `spot`, near the place's other points and its state's capital."""
    state = state_of(place)
    latitude = state.latitude + (place.id % 199 - 99) / 1e3 + spot % 97 / 1e4
    longitude = state.longitude - place.id % 211 / 1e3 + spot % 89 / 1e4
    return round(latitude, 5), round(longitude, 5)
