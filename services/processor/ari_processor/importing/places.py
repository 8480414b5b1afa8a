"""The suburbs that an import's rows name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ari_common.model.events.imports import SuburbsImported
from ari_common.model.events.work import Json
from ari_common.model.places import Suburb, name_key

# A suburb's name, state and postcode, as rows give them.
Place = tuple[str, str, str | None]

_SUBURBS_AN_EVENT = 500


class KnownSuburb(NamedTuple):
    """A page, with the postcode that its id has. One that nothing current names is not `in_use`."""

    name: str
    key: str
    state: str
    postcode: str | None
    in_use: bool = True


def rows_by_place(rows: pl.DataFrame) -> Counter[Place]:
    counts = rows.group_by("suburb", "state", "postcode").len().drop_nulls(["suburb", "state"])
    return Counter({row[:3]: row[3] for row in counts.iter_rows()})


class Places:
    """One spelling for each name. A postcode stays as given, since the loader joins namesakes."""

    def __init__(self, known: Iterable[KnownSuburb], given: Mapping[Place, int]) -> None:
        self._known: dict[tuple[str, str], list[KnownSuburb]] = defaultdict(list)
        self._names: dict[tuple[str, str], str] = {}
        self._given, self._used = given, set[Place]()
        spellings: Counter[tuple[str, str]] = Counter()
        for (name, state, _), rows in given.items():
            spellings[name, state] += rows
        for name, state in sorted(spellings, key=lambda place: (spellings[place], place)):
            self._names[name_key(name), state] = name
        for suburb in known:
            self._known[suburb.key, suburb.state].append(suburb)
            self._names[suburb.key, suburb.state] = suburb.name

    def spelling(self, name: str, state: str) -> str:
        return self._names.get((name_key(name), state), name)

    def use(self, name: str, state: str, postcode: str | None) -> Suburb:
        self._used.add((name, state, postcode))
        return Suburb(self.spelling(name, state), state, postcode)

    def slips(self) -> set[Place]:
        """New names that are one letter from a known or much commoner one, in the same postcode."""
        rows: dict[str, Counter[str]] = defaultdict(Counter)
        postcodes: dict[tuple[str, str], set[str | None]] = defaultdict(set)
        for (name, state, postcode), count in self._given.items():
            rows[state][name_key(name)] += count
            postcodes[name_key(name), state].add(postcode)
        trusted = {place for place, pages in self._known.items() if any(p.in_use for p in pages)}
        for key, state in trusted:
            rows[state][key] += 0
            postcodes[key, state].update(page.postcode for page in self._known[key, state])
        names = {state: list(counts) for state, counts in rows.items()}

        def is_slip(key: str, state: str, postcode: str | None) -> bool:
            near = process.extract(key, names[state], scorer=OSA.distance, score_cutoff=1)
            return any(
                ((other, state) in trusted or rows[state][other] >= 2 * rows[state][key])
                and (not postcode or postcode in (postcodes[other, state] - {None} or {postcode}))
                for other, _, _ in near
            )

        new = (place for place in self._given if (name_key(place[0]), place[1]) not in trusted)
        return {place for place in new if is_slip(name_key(place[0]), *place[1:])}

    def events(self, stamp: Json, named_before: set[str]) -> Iterator[SuburbsImported]:
        """Those in use that this source has not named before, even if another has.

        With them come the known pages of each name, which so keep their addresses if the source
        that first named them is removed.
        """
        suburbs, pages = {}, set()
        for name, state, postcode in self._used:
            known = [page.postcode for page in self._known.get((name_key(name), state), ())]
            for each in (postcode, *known):
                suburb = Suburb(self.spelling(name, state), state, each)
                suburbs[suburb.id] = suburb
                pages |= {suburb.id} if each in known else set()
        ids = sorted(suburbs.keys() - named_before)
        for start in range(0, len(ids), _SUBURBS_AN_EVENT):
            part = ids[start : start + _SUBURBS_AN_EVENT]
            yield SuburbsImported(
                **stamp, suburbs=[suburbs[id] for id in part], pages=[i for i in part if i in pages]
            )
