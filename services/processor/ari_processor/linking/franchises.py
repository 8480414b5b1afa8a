"""Which names and phones belong to several offices, and so say little of any one."""

from collections.abc import Callable, Collection, Iterable
from itertools import combinations

from ari_common.model.brands import DEFAULT_TIERS
from ari_common.model.keys import STEM, WHOLE_NAME, WORDS, key_of
from ari_common.model.names import telling_words
from ari_processor.linking.evidence import LARGEST_BLOCK
from ari_processor.linking.offices import Office, are_branches, elsewhere

_KNOWN_BRANDS = {"", *("".join(telling_words(brand)) for brand in DEFAULT_TIERS)}


class Franchises:
    """Goes by what each source lists, since two sources may word one office differently."""

    def __init__(
        self, offices: Collection[Office], holders: Callable[[int], Iterable[Office]]
    ) -> None:
        listed = [office for office in offices if office.is_listed]
        self._listed = {office.keys[WHOLE_NAME] for office in listed}
        self._names = _in_several_places(listed, WHOLE_NAME)
        self._stems = _in_several_places(offices, STEM)
        self._holders = holders
        self._switchboards: dict[str, bool] = {}

    def has_namesakes(self, office: Office) -> bool:
        return office.keys[WHOLE_NAME] in self._names

    def is_bare(self, office: Office) -> bool:
        """Its name does not say which office it is."""
        is_stem = office.keys[WORDS] in self._stems and office.keys[WHOLE_NAME] not in self._listed
        return is_stem or self.has_namesakes(office) or "".join(office.words) in _KNOWN_BRANDS

    def is_switchboard(self, phone: str) -> bool:
        """As any 13, 1300 or 1800 number may be."""
        if phone not in self._switchboards:
            listed = [office for office in self._holders(key_of(phone)) if office.is_listed]
            self._switchboards[phone] = phone.startswith("+611") or _are_several(listed)
        return self._switchboards[phone]


def _are_several(offices: Collection[Office]) -> bool:
    return len(offices) > LARGEST_BLOCK or any(
        one.is_listed_beside(other) and (elsewhere(one, other) or are_branches(one, other))
        for one, other in combinations(offices, 2)
    )


def _in_several_places(offices: Iterable[Office], position: int) -> set[int]:
    first: dict[tuple[str, int], str] = {}
    located = ((o.source, o.keys[position], o.place) for o in offices if o.place)
    return {
        key for source, key, place in located if first.setdefault((source, key), place) != place
    }
