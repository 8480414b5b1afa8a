"""Finds the street, unit and town in what a record gives as an address. The rest may be a name.

The parser of `addresses` cannot say: it takes whatever follows a street for a city.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from ari_common.model.permits.addresses import (
    Address,
    is_direction,
    is_suffix,
    read_address,
    standard_suffix,
)
from ari_common.model.permits.contacts import REMOVED
from ari_common.model.permits.words import PERSON, places
from ari_common.model.permits.words.text import Text

_LONGEST_STREET = 8


class Layout(NamedTuple):
    """Each part is a range of the address's words, and is empty if it is absent."""

    streets: tuple[range, ...]
    units: tuple[range, ...]
    town: range
    """With its state and ZIP code."""
    county: range
    named: frozenset[int]
    """The words of the streets that say what kind they are, which no person's name does."""
    places: frozenset[int]
    """The words of any street, and of a town that has a state or a ZIP code."""

    @property
    def proper(self) -> set[int]:
        return {*self.town, *self.county}.union(*self.streets, *self.units)


@lru_cache(maxsize=4096)
def layout_of(address: str) -> Layout:
    text = Text(address)
    runs = list(_runs(text))
    streets = tuple(_streets(text, runs))
    taken = set[int]().union(*streets)
    units = tuple(unit for run in _less(runs, taken) for unit in _units(text, run))
    rest = _less(runs, taken.union(*units, range(streets[0].start if streets else 0)))
    town, is_sure = _town(text, rest, follows_street=bool(streets))
    counties = (run for run in rest if len(run) <= 3 and text.words[run[-1]] == "county")
    named = (street for street in streets if any(_is_kind(text.words[n]) for n in street))
    return Layout(
        streets,
        units,
        town,
        next(counties, range(0)),
        frozenset[int]().union(*named),
        frozenset(taken.union(town if is_sure else ())),
    )


def read_published(address: str | None) -> Address:
    """What stood beside a name, such as "Owner:", is no part of the address either."""
    if address and REMOVED in address:
        text, layout = Text(address), layout_of(address)
        units = (("#" if "#" in text.gaps[u.start] else "") + text.written(u) for u in layout.units)
        parts = *map(text.written, layout.streets[:1]), *units, text.written(layout.town)
        address = ", ".join(filter(None, parts))
    return read_address(address or "") or Address()


def mentions(address: str, text: Text) -> Iterator[int]:
    """The words of `text` that give the address's street, with its kind or its house number."""
    own, words = Text(address).words, ["", *text.words, ""]
    for street in layout_of(address).streets:
        first, name = own[street.start], [own[n] for n in street if _is_of_a_name(own[n])]
        for n in range(1, len(words)) if name else ():
            end = n + len(name)
            if words[n:end] == name:
                is_numbered = _is_number(first) and first in words[max(n - 2, 0) : n]
                has_kind = _is_kind(words[end]) or (is_suffix(words[end]) and words[end] in own)
                if is_numbered or has_kind or words[n - 1] in places.LEADING_KINDS:
                    yield from range(n - 1, end - 1 + has_kind)


def _is_of_a_name(word: str) -> bool:
    return not (word.isdigit() or is_direction(word) or _is_kind(word))


def _runs(text: Text) -> Iterator[range]:
    """The words that only spaces, stops and hyphens part."""
    start = 0
    for n, word in enumerate(text.words):
        gap = text.gaps[n]
        is_fraction = gap == "/" and word.isdigit()
        is_left_out = word == REMOVED or _is_care_of(text, n)
        if is_left_out or (gap.strip(". ") and gap.strip("-") and not is_fraction):
            if start < n:
                yield range(start, n)
            start = n + is_left_out
    if start < len(text.words):
        yield range(start, len(text.words))


def _less(runs: list[range], taken: set[int]) -> list[range]:
    """What follows the last taken word of each."""
    rests = (
        range(max(taken.intersection(run), default=run.start - 1) + 1, run.stop) for run in runs
    )
    return [rest for rest in rests if rest]


def _streets(text: Text, runs: list[range]) -> list[range]:
    """The likeliest of: a number and a kind of street, either alone, and a state road."""
    numbered = [street for run in runs if (street := _numbered(text, run, runs))]
    kinded = [street for street in numbered if any(_is_kind(text.words[n]) for n in street)]
    unnumbered = (street for run in runs if (street := _unnumbered(text, run)))
    streets = kinded or numbered[:1] or [*unnumbered][:1] or [*_state_roads(text, runs)][:1]
    for street in streets.copy():
        for run in _less(runs, set(range(street.stop)))[:1]:
            is_and = text.words[run.start] in ("and", "at")
            cross = range(run.start + is_and, run.stop)
            if cross and (is_and or text.gaps[run.start].strip() in ("&", "@")):
                streets.append(_unnumbered(text, cross) or cross[: len(cross) == 1])
        for run in runs:
            if run.stop == street.start and len(run) == 1 and "&" in text.gaps[run.stop]:
                streets.append(run)
    return [street for street in streets if street]


def _state_roads(text: Text, runs: list[range]) -> Iterator[range]:
    """As in "WI 35, Tern, WI", where the town's state follows."""
    words = text.words
    for n in (n for run in runs for n in run[:-1]):
        is_numbered = words[n + 1].isdigit() and not _is_zip(words[n + 1])
        if is_numbered and words[n] in places.STATES and words[n] in words[n + 2 :]:
            yield range(n, n + 2)


def _numbered(text: Text, run: range, runs: list[range]) -> range:
    words = text.words
    start = next((n for n in run[:-1] or run if _is_house_number(text, n)), None)
    if start is None:
        return range(0)
    street = range(start, run.stop)
    # As in "12, Main St" and "12 Wilkes - Barre Rd".
    onward = next((other for other in runs if other.start == run.stop), None)
    if onward and not any(_is_kind(words[n]) or is_suffix(words[n]) for n in street):
        is_joined = text.gaps[run.stop].strip() in (("-", ",") if len(street) == 1 else ("-",))
        if is_joined and _unnumbered(text, onward):
            street = range(start, onward.stop)
    street = _to_its_end(text, street)
    return street if any(not words[n].isdigit() for n in street) or len(street) > 1 else range(0)


def _unnumbered(text: Text, run: range) -> range:
    kind = next((n for n in run if _is_kind(text.words[n])), None)
    if kind is None or (kind == run.start and text.words[kind] in ("dr", "st")):
        return range(0)
    before = (n for n in range(run.start, kind) if text.words[n].isdigit() or _is_person(text, n))
    return _to_its_end(text, range(max(before, default=run.start - 1) + 1, run.stop))


def _to_its_end(text: Text, run: range) -> range:
    """To its kind and what goes with that, as in "Main St NW". Some streets have no kind."""
    words, run = text.words, run[:_LONGEST_STREET]
    name = next((n for n in run if not (_is_number(words[n]) or is_direction(words[n]))), run.start)
    after = range(name + (words[name] != "broadway"), run.stop)
    ends = [n for n in after if _is_kind(words[n]) and words[n] not in places.LEADING_KINDS]
    if not ends and words[name] not in places.LEADING_KINDS:
        ends = [n for n in after if is_suffix(words[n])]
    if ends:
        more = takewhile(lambda n: _ends_a_street(words[n]), range(ends[-1] + 1, run.stop))
        return range(run.start, max(more, default=ends[-1]) + 1)
    stops = (n for n in after if _is_person(text, n) or words[n] in places.UNITS)
    return range(run.start, next(stops, run.stop))


def _ends_a_street(word: str) -> bool:
    return is_suffix(word) or is_direction(word) or (_is_code(word) and word not in places.STATES)


def _units(text: Text, run: range) -> Iterator[range]:
    words = text.words
    is_bare = all(_is_code(words[n]) and words[n] not in places.STATES for n in run)
    if is_bare or ("#" in text.gaps[run.start] and _is_code(words[run.start])):
        yield run if is_bare else run[:1]
        return
    for n in run[:-1]:
        if words[n] in places.UNITS and (_is_code(words[n + 1]) or len(words[n + 1]) == 2):
            more = takewhile(
                lambda at: text.gaps[at] == "-" and _is_code(words[at]), run[n + 2 - run.start :]
            )
            yield range(n, max(more, default=n + 1) + 1)


def _town(text: Text, runs: list[range], *, follows_street: bool) -> tuple[range, bool]:
    """And whether it is surely one. Without a state or a ZIP code, it may have only one name."""
    words = text.words
    for run in runs:
        for n in run:
            if _is_state(text, n) or _is_zip(words[n]):
                name = _before_state(text, range(run.start, n), runs)
                is_apart = _is_zip(words[n]) and not _follows_on(text, name)
                start = name.start if not is_apart and _may_be_town(text, name, 2) else n
                has_zip = any(map(_is_zip, words[n + 1 : n + 2]))
                return range(start, n + 1 + has_zip), True
    if follows_street and runs and _follows_on(text, runs[0]) and _may_be_town(text, runs[0], 1):
        return runs[0], False
    return range(0), False


def _before_state(text: Text, start: range, runs: list[range]) -> range:
    """`start` is what its run has before it, which may be nothing, or half of "New York"."""
    is_of_state = all(text.words[n] in places.HALF_STATES for n in start)
    if is_of_state and "," in text.gaps[start.start]:
        return next((run for run in runs if run.stop == start.start), start)
    return start


def _follows_on(text: Text, run: range) -> bool:
    return bool(run) and not text.gaps[run.start].strip(",.) ")


def _may_be_town(text: Text, run: range, most_names: int) -> bool:
    words = [text.words[n] for n in run]
    if not run or any(_is_person(text, n) for n in range(max(run.start - 1, 0), run.stop)):
        return False
    names = [w for w in words if w not in places.OF_TOWNS and not (most_names > 1 and is_suffix(w))]
    return len(names) <= most_names


def _is_state(text: Text, n: int) -> bool:
    """Al, Ma and Virginia are names too."""
    word, after = text.words[n], [*text.words[n + 1 : n + 2], ""][0]
    if word not in places.STATES and text.words[n - 1 : n + 1] != ["rhode", "island"]:
        return False
    if after in places.STATES or after in places.HALF_STATES:  # Washington, DC
        return False
    is_last = after in ("", "united", "us", "usa", REMOVED) or bool(text.gaps[n + 1].strip())
    is_last = is_last or after.isdigit()
    is_code = len(word) == 2 and not text.written(range(n, n + 1)).istitle()
    start = n - (n > 0 and text.words[n - 1] in places.HALF_STATES)
    return _is_zip(after) or (is_last and (is_code or "," in text.gaps[start]))


def _is_person(text: Text, n: int) -> bool:
    """Whether it tells of one, as "owner" and "c/o" do."""
    is_role = text.kinds[n] & PERSON and text.words[n] not in places.OF_TOWNS
    return bool(is_role) or _is_care_of(text, n)


def _is_care_of(text: Text, n: int) -> bool:
    """The o may have gone with the name, as an initial."""
    at = n - (text.words[n] == "o")
    return text.words[at : at + 2] in (["c", "o"], ["c", REMOVED]) and text.gaps[at + 1] == "/"


def _is_house_number(text: Text, n: int) -> bool:
    is_unit = n > 0 and ("#" in text.gaps[n] or text.words[n - 1] in places.UNITS)
    is_zip = n > 0 and _is_zip(text.words[n]) and text.words[n - 1] in places.STATES
    return _is_number(text.words[n]) and not (is_unit or is_zip)


def _is_kind(word: str) -> bool:
    return standard_suffix(word) in places.KINDS or word in places.LEADING_KINDS


def _is_number(word: str) -> bool:
    """Wisconsin has house numbers such as N56W100."""
    return word[:1].isdigit() or (word[1:2].isdigit() and is_direction(word[0]))


def _is_code(word: str) -> bool:
    letters = sum(map(str.isalpha, word))
    return not _is_zip(word) and (len(word) == 1 or letters < min(len(word), 3))


def _is_zip(word: str) -> bool:
    return word.isdigit() and len(word) in (5, 9)
