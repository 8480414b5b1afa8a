"""The suburbs that an import's rows name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from ari_common.model.places import Suburb, name_key


class Places:
    """One spelling for each name. A postcode stays as given, since the loader joins namesakes.

    `used` also has the `known` pages of each name, so that they keep their addresses if the source
    that first named them is removed.
    """

    def __init__(
        self, known: Iterable[Suburb], given: Mapping[tuple[str, str, str | None], int]
    ) -> None:
        self._known: dict[tuple[str, str], list[str | None]] = defaultdict(list)
        self._names: dict[tuple[str, str], str] = {}
        self.used: dict[tuple[str, str, str | None], Suburb] = {}
        spellings: Counter[tuple[str, str]] = Counter()
        for (name, state, _), rows in given.items():
            spellings[name, state] += rows
        for name, state in sorted(spellings, key=lambda place: (spellings[place], place)):
            self._names[name_key(name), state] = name
        for suburb in known:
            self._known[name_key(suburb.name), suburb.state].append(suburb.postcode)
            self._names[name_key(suburb.name), suburb.state] = suburb.name

    def find(self, name: str, state: str, postcode: str | None) -> Suburb:
        if (name, state, postcode) not in self.used:
            key = name_key(name), state
            for each in (postcode, *self._known[key]):
                self.used[name, state, each] = Suburb(self._names.get(key, name), state, each)
        return self.used[name, state, postcode]

    def pages_among(self, suburbs: Iterable[Suburb]) -> list[str]:
        return [s.id for s in suburbs if s.postcode in self._known[name_key(s.name), s.state]]
