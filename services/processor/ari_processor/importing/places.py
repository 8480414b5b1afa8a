"""The suburbs that an import's rows name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from ari_common.model.places import Suburb, name_key


class Places:
    """One spelling and one id for each suburb, whether or not a row gives its postcode."""

    def __init__(
        self, known: Iterable[Suburb], given: Mapping[tuple[str, str, str | None], int]
    ) -> None:
        self._known: dict[tuple[str, str], set[str | None]] = defaultdict(set)
        self._given: dict[tuple[str, str], set[str | None]] = defaultdict(set)
        self._names: dict[tuple[str, str], str] = {}
        self.used: dict[tuple[str, str, str | None], Suburb] = {}
        spellings: Counter[tuple[str, str]] = Counter()
        for (name, state, postcode), rows in given.items():
            self._given[name_key(name), state].add(postcode)
            spellings[name, state] += rows
        for name, state in sorted(spellings, key=lambda place: (spellings[place], place)):
            self._names[name_key(name), state] = name
        for suburb in known:
            self._known[name_key(suburb.name), suburb.state].add(suburb.postcode)
            self._names[name_key(suburb.name), suburb.state] = suburb.name

    def find(self, name: str, state: str, postcode: str | None) -> Suburb:
        if (suburb := self.used.get((name, state, postcode))) is None:
            key = name_key(name), state
            suburb = Suburb(self._names.get(key, name), state, self._postcode(key, postcode))
            self.used[name, state, postcode] = suburb
        return suburb

    def _postcode(self, key: tuple[str, str], given: str | None) -> str | None:
        postcodes = (self._known[key] | self._given[key]) - {None}
        if len(postcodes) != 1:
            return given
        # A suburb that is known without its postcode keeps its id, which is its page's address.
        return None if self._known[key] == {None} else given or postcodes.pop()
