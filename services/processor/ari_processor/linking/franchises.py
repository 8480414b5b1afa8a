"""Which names and phones belong to several offices, and so say little of any one."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from itertools import combinations

from ari_common.model.brands import DEFAULT_TIERS
from ari_processor.linking.evidence import LARGEST_BLOCK
from ari_processor.linking.offices import Office, are_branches, elsewhere, telling_words

_KNOWN_BRANDS = {"", *("".join(telling_words(brand)) for brand in DEFAULT_TIERS)}


class Franchises:
    """Goes by what each source lists, since two sources may word one office differently."""

    def __init__(self, offices: Collection[Office]) -> None:
        listed = [office for office in offices if office.is_listed]
        self._listed = {office.key for office in listed}
        self._names = _in_several_places(listed, lambda office: office.key)
        self._stems = _in_several_places(offices, lambda office: " ".join(sorted(office.stem)))
        by_phone = defaultdict(list)
        for office in listed:
            by_phone[office.phone].append(office)
        self._phones = {phone for phone, some in by_phone.items() if _are_several(some)}

    def has_namesakes(self, office: Office) -> bool:
        return office.key in self._names

    def is_bare(self, office: Office) -> bool:
        """Its name does not say which office it is."""
        is_stem = " ".join(sorted(office.words)) in self._stems and office.key not in self._listed
        return is_stem or self.has_namesakes(office) or "".join(office.words) in _KNOWN_BRANDS

    def has_switchboard(self, office: Office) -> bool:
        """As any 13, 1300 or 1800 number may be."""
        return office.phone in self._phones or (office.phone or "").startswith("+611")


def _are_several(offices: Collection[Office]) -> bool:
    return len(offices) > LARGEST_BLOCK or any(
        one.is_listed_beside(other) and (elsewhere(one, other) or are_branches(one, other))
        for one, other in combinations(offices, 2)
    )


def _in_several_places(offices: Iterable[Office], name_of: Callable[[Office], str]) -> set[str]:
    places = defaultdict(set)
    for office in offices:
        if office.place:
            places[office.source, name_of(office)].add(office.place)
    return {name for (_, name), some in places.items() if len(some) > 1}
