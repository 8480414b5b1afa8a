"""The key of each record. Whether two records are about one thing is for the linker to say."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from ari_common.frames import each_distinct
from ari_common.model.addresses import STREET_TYPES, street_of
from ari_common.model.entities import name_in
from ari_common.model.events.work import Json
from ari_common.model.home_keys import with_halves
from ari_common.model.ids import digest_of, record_id
from ari_common.model.listing_columns import Label
from ari_common.model.places import name_key
from ari_sources.files.reading import Party

_IDS_AT_A_TIME = 50_000
_WORD = re.compile(r"\w+")
_IGNORED = re.compile("['\u2019.\u0300-\u036f]")


@lru_cache(maxsize=32_768)
def plain(name: str) -> str:
    """Without case, accents or punctuation. Other scripts stay, as two may be spelt alike."""
    letters = _IGNORED.sub("", unicodedata.normalize("NFKD", name.casefold()))
    return " ".join(_WORD.findall(letters.replace("&", " and "))) or name


def sale_ids(source: str, sales: pl.DataFrame, agencies: pl.Series) -> pl.Series:
    """`agencies` has the name of each one's first."""
    parts = with_halves(sales).select("suburb", "state", "sold_date", "door", "street")
    parts = each_distinct(parts, ["suburb"], lambda name: (name_key(name),), {"suburb": Label})
    for half in ("door", "street"):
        parts = each_distinct(parts, [half], _words, {half: Label})
    is_vague = sales["address"].is_null()
    traits = sales.select("sold_price", "property_type", "bedrooms").with_columns(agency=agencies)
    vague = each_distinct(traits.filter(is_vague), traits.columns, _traits, {"traits": pl.String})
    stand_ins = pl.Series(dtype=pl.String).clear(len(sales))
    parts = parts.with_columns(traits=stand_ins.scatter(is_vague.arg_true(), vague["traits"]))
    texts = pl.concat_str(pl.lit(source), pl.all(), separator="\n", ignore_nulls=True)
    ids = (
        pl.Series("id", list(map(digest_of, part.select(texts).to_series().to_list())), pl.String)
        for part in parts.iter_slices(_IDS_AT_A_TIME)
    )
    return pl.concat(ids, rechunk=True)


def _words(text: str | None) -> tuple[str | None]:
    words = _WORD.findall((text or "").casefold())
    return ("\n".join(STREET_TYPES.get(word, word) for word in words if word != "unit") or None,)


def _traits(price: int | None, kind: str | None, rooms: float | None, agency: str) -> tuple[str]:
    """They stand in for the address of a sale that has none."""
    return (f"{plain(agency)}\n{(price, kind, rooms)!r}",)


def agent_id(source: str, agent: Party, agency: str) -> str:
    if agent.key:
        return record_id(source, "agent", "key", agent.key)
    return record_id(source, "agent", plain(name_in(agent.fields) or ""), agency)


class KnownOffice(NamedTuple):
    id: str
    fields: Json
    is_retired: bool


class Offices:
    """Gives each agency its id: from its name, and from its suburb too if it has namesakes.

    So a sale, which gives only a name, finds the one office of that name in either order of import.
    Two that are given `alone`, with no person, at two doors of one suburb are known by those too.
    """

    def __init__(
        self,
        source: str,
        known: Collection[KnownOffice],
        given: Iterable[Json],
        alone: Iterable[Json] = (),
    ) -> None:
        self._source = source
        self._crowded = _crowded(alone) | _crowded(office.fields for office in known)
        self._ids: dict[str, dict[str, str]] = defaultdict(dict)
        places: dict[str, set[str]] = defaultdict(set)
        for fields in given:
            if place := self._place_of(fields):
                places[plain(fields["name"])].add(place)
        for id, fields, is_retired in known:
            name, place = plain(fields["name"]), self._place_of(fields)
            if not is_retired or place in places[name]:
                self._ids[name][place] = id
        for name, offices in places.items():
            self._add(name, offices)

    def id_of(self, fields: Json) -> str:
        name = plain(fields["name"])
        offices = self._ids[name]
        if found := offices.get(self._place_of(fields)):
            return found
        if len(offices) == 1:
            return next(iter(offices.values()))
        return record_id(self._source, "agency", name, *(["no office"] if offices else []))

    def namesakes(self, fields: Json) -> list[str]:
        return [id for place, id in self._ids[plain(fields["name"])].items() if place]

    def is_ambiguous(self, fields: Json) -> bool:
        offices = self._ids[plain(fields["name"])]
        return not self._place_of(fields) and len(offices.keys() - {""}) > 1

    def _add(self, name: str, places: set[str]) -> None:
        offices = self._ids[name]
        new = places - offices.keys()
        if len(new) == 1 and offices.keys() <= {""}:
            offices[new.pop()] = offices.pop("", record_id(self._source, "agency", name))
        offices |= {place: record_id(self._source, "agency", name, place) for place in new}

    def _place_of(self, fields: Json) -> str:
        suburb = _suburb_of(fields)
        is_crowded = (plain(fields["name"]), suburb) in self._crowded
        return f"{suburb} {_door_of(fields)}" if is_crowded else suburb


def _crowded(offices: Iterable[Json]) -> set[tuple[str, str]]:
    doors = defaultdict(set)
    for fields in offices:
        if (suburb := _suburb_of(fields)) and (door := _door_of(fields)):
            doors[plain(fields["name"]), suburb].add(door)
    return {office for office, some in doors.items() if len(some) > 1}


def _door_of(fields: Json) -> str:
    street = street_of(fields.get("street_address"))
    return street.numbers[0] if street else ""


def _suburb_of(fields: Json) -> str:
    suburb = fields.get("suburb")
    return f"{name_key(suburb)} {fields.get('state') or ''}" if suburb else ""
