"""Suburbs and states, and when two spellings name the same one."""

from functools import lru_cache

from msgspec import Struct, structs

from ari_common.text import slug_words, slugify

STATES = {
    "ACT": "Australian Capital Territory",
    "NSW": "New South Wales",
    "NT": "Northern Territory",
    "QLD": "Queensland",
    "SA": "South Australia",
    "TAS": "Tasmania",
    "VIC": "Victoria",
    "WA": "Western Australia",
}
_STATE_CODES = {
    slugify(spelling, separator=""): code
    for code, name in STATES.items()
    for spelling in (code, name, f"AU-{code}")
}
_ABBREVIATIONS = {"saint": "st", "mt": "mount"}


class Suburb(Struct, frozen=True, omit_defaults=True):
    """A suburb as a list gave it. `state` is a key of STATES; `postcode` has four digits."""

    name: str
    state: str
    postcode: str | None = None
    domain_id: int | None = None
    population: int | None = None
    search_volume: int | None = None
    median_price: int | None = None
    latitude: float | None = None
    longitude: float | None = None

    @property
    def id(self) -> str:
        return suburb_id(self.name, self.state, self.postcode)

    def updated_by(self, newer: "Suburb") -> "Suburb":
        """What the newer list leaves blank is kept."""
        given = {name: value for name, value in structs.asdict(newer).items() if value is not None}
        return structs.replace(self, **given)


class Census(Struct, frozen=True, omit_defaults=True):
    """What one Census found in a suburb. Amounts are in dollars, and None is not known."""

    year: int
    population: int | None = None
    median_age: int | None = None
    median_household_income_weekly: int | None = None
    median_rent_weekly: int | None = None
    median_mortgage_monthly: int | None = None


@lru_cache(maxsize=256)
def state_code(text: str) -> str | None:
    """`NSW` for "nsw", "N.S.W.", "AU-NSW" or "New South Wales"."""
    return _STATE_CODES.get(slugify(text, separator=""))


@lru_cache(maxsize=32_768)
def name_key(name: str) -> str:
    """The same for every spelling of one name: "MT. COLAH" and "Mount Colah"."""
    words = slug_words(name.replace("'", "").replace("\N{RIGHT SINGLE QUOTATION MARK}", ""))
    return "-".join(_ABBREVIATIONS.get(word, word) for word in words)


@lru_cache(maxsize=32_768)
def suburb_id(name: str, state: str, postcode: str | None) -> str:
    """A suburb's id, which is also its slug: `bondi-nsw-2026`."""
    return "-".join(filter(None, (name_key(name), state.lower(), postcode)))


def place_of(id: str) -> str:
    """A suburb's id without its postcode: `bondi-nsw`."""
    return id.rstrip("0123456789").removesuffix("-")
