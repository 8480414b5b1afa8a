"""The search for permits: terms in order, cut into files so that a query fetches only a few.

The site's permit-search.js must spell a query as `words_of` and `street_first` spell a term.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator

import msgspec

from ari_common.model.permits.contacts import REMOVED
from ari_common.model.permits.format import SEARCH, SearchIndex
from ari_common.model.permits.names import fingerprint
from ari_exporter.files import File

_USUAL_SHARD, _SMALLEST_SHARD, _LARGEST_SHARD = 400, 100, 2000
_LONGEST_TERM = 120
_WORDS_TO_START_FROM = 4
_MOST_HOUSES = 10

_DIRECTIONS = (
    "north n, south s, east e, west w, northeast ne, northwest nw, southeast se, southwest sw"
)
# What people type in full, and then the short forms. Saint is with Street, since both are St.
_SPELLINGS = f"""
    {_DIRECTIONS}, alley aly, avenue ave av, boulevard blvd, circle cir, court ct, cove cv,
    creek crk, crossing xing, drive dr, expressway expy, fort ft, freeway fwy, heights hts,
    highway hwy, hill hl, lake lk, lane ln, mount mt, parkway pkwy, place pl, plaza plz, point pt,
    ridge rdg, road rd, route rte, square sq, street st str saint, terrace ter, trail trl,
    turnpike tpke, 1 first, 2 second, 3 third, 4 fourth, 5 fifth, 6 sixth, 7 seventh, 8 eighth,
    9 ninth, 10 tenth
"""
SPELLINGS = {
    short: group.split()[0] for group in _SPELLINGS.split(",") for short in group.split()[1:]
}
_IS_DIRECTION = {group.split()[0] for group in _DIRECTIONS.split(",")}


def words_of(text: str) -> list[str]:
    plain = re.sub(r"[\u0300-\u036f'\u2019]", "", unicodedata.normalize("NFKD", text).lower())
    plain = re.sub(r"\b([ns])\.([ew])\b", r"\1\2", plain)
    words = re.findall("[a-z0-9]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", plain))
    return [SPELLINGS.get(word, word) for word in words if word != "and"]


def street_first(words: list[str]) -> list[str]:
    """People leave out a direction, so one that begins a street's name goes last."""
    return [*words[1:], words[0]] if len(words) > 1 and words[0] in _IS_DIRECTION else words


def address_terms(line: str, rest: str) -> list[str]:
    """One begins with the street, and one with each house number."""
    number, _, name = line.partition(" ")
    house, street, more = words_of(number), street_first(words_of(name)), words_of(rest)
    houses = [house, *([str(one)] for one in _houses_in(number))]
    return _terms(*([*one, *street, *more] for one in houses), [*street, *house, *more])


def _houses_in(number: str) -> range:
    """20-24 is three houses on one side, but 37-12 and 12-37 are each one house in Queens."""
    if not (ends := re.fullmatch(r"(\d{1,9})-(\d{1,9})", number)):
        return range(0)
    houses = range(int(ends[1]), int(ends[2]) + 1, 2)
    return houses if int(ends[2]) in houses and len(houses) <= _MOST_HOUSES else range(0)


def name_terms(name: str) -> list[str]:
    """A name may be typed from any of its first words."""
    words = words_of(name)
    starts = range(min(len(words), _WORDS_TO_START_FROM))
    return _terms(*(words[n:] + words[:n] for n in starts if words[n] not in ("llc", "inc")))


def number_terms(number: str | None) -> list[str]:
    return _terms([re.sub("[^a-z0-9]", "", (number or "").replace(REMOVED, "").lower())])


def _terms(*spellings: list[str]) -> list[str]:
    return [term[:_LONGEST_TERM] for words in spellings if (term := " ".join(words))]


def detail_of(*facts: str | None) -> str:
    return " · ".join(filter(None, facts))


def shard_numbers(terms: Iterable[str]) -> Iterator[int]:
    """The terms themselves say where to cut, so a new one changes one file and not all."""
    number = size = 0
    for term in terms:
        is_cut = size >= _SMALLEST_SHARD and zlib.crc32(term.encode()) % _USUAL_SHARD == 0
        if is_cut or size == _LARGEST_SHARD:
            number, size = number + 1, 0
        size += 1
        yield number


def shard(terms: Iterable[tuple[str, bytes]]) -> tuple[tuple[str, str], File]:
    """Of terms with their lines. With the file come its first term and its name."""
    (first, first_line), *_ = ordered = sorted(terms)
    name, lines = fingerprint(first_line), b",\n".join(line for _, line in ordered)
    return (first, name), (f"{SEARCH}/{name}.json", b"[" + lines + b"]\n")


def index(shards: Iterable[tuple[str, str]]) -> File:
    return f"{SEARCH}.json", msgspec.json.encode(SearchIndex(SPELLINGS, list(shards)))
