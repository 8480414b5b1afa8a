"""Which row is the header, and which of its columns holds each field."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from ari_common.errors import AriError

Columns = Mapping[str, Sequence[str]]
"""For each field, the column names that may hold it, best first."""

Source = Path | str
"""What an error calls the text."""

Record = tuple[int, list[str]]
"""A row's line number, and its cells as written."""

HEADINGS_ARE = "The file's headings are:"

_MOST_HEADINGS_SHOWN = 60


class Layout(Struct, frozen=True):
    """The columns to look for.

    `choices` are those of `--column`, or None for a command without that flag. A required field
    may be absent if the file has the field that `substitutes` names for it. `meanings` words a
    row of headings as they are to be looked up, for those that depend on their neighbours.
    """

    columns: Columns
    required: Collection[str]
    choices: Mapping[str, str] | None = None
    substitutes: Mapping[str, str] = {}
    meanings: Callable[[list[str]], list[str]] = list


class Header(Struct, frozen=True):
    """`names` are the headings' keys. `missing` are the fields that it needs and lacks.

    `main_column` is that of the first required field.
    """

    last_line: int
    headings: list[str]
    names: list[str]
    positions: dict[str, list[int]]
    missing: list[str]
    delimiter: str
    main_column: int

    @property
    def fields_found(self) -> int:
        return sum(map(bool, self.positions.values()))

    @property
    def described(self) -> str:
        shown = [heading[:60] for heading in self.headings if heading][:_MOST_HEADINGS_SHOWN]
        return f"{HEADINGS_ARE} {', '.join(shown)}."


@lru_cache(maxsize=8192)
def column_key(name: str) -> str:
    """Ignores a currency or a year in brackets, but not a scale: "($000)" changes the values."""
    return re.sub(r"\((aud|20\d\d)\)|[\W_]", "", name.casefold())


def as_header(layout: Layout, line: int, cells: list[str], delimiter: str = "") -> Header:
    headings = [" ".join(cell.split()) for cell in cells]
    names = [column_key(heading) for heading in headings]
    chosen = _chosen(layout)
    positions = {field: _matches(heading, headings) for field, heading in chosen.items()}
    taken = {i for found in positions.values() for i in found}
    meant = _meant(layout, headings)
    free = {name: i for i, name in reversed(list(enumerate(meant))) if i not in taken}
    for field, usual in layout.columns.items():
        positions.setdefault(field, [free[key] for key in map(column_key, usual) if key in free])
    missing = [field for field, heading in chosen.items() if heading and not positions[field]]
    missing += [
        field
        for field in layout.required
        if not positions[field] and not positions.get(layout.substitutes.get(field, ""))
    ]
    in_order = {field: positions[field] for field in layout.columns}
    main = next((i for field in layout.required for i in positions[field]), 0)
    return Header(line, headings, names, in_order, missing, delimiter, main)


def likeliest(candidates: Iterable[Header]) -> Header | None:
    """The first that lacks least. A title can name one field by chance, but seldom two."""

    def doubt(header: Header) -> tuple[int, int, int]:
        found = header.fields_found
        is_narrow = sum(map(bool, header.names)) < 2
        return len(header.missing), -min(found, 2), is_narrow

    return min((header for header in candidates if any(header.names)), key=doubt, default=None)


def checked(source: Source, header: Header | None, layout: Layout) -> Header:
    if header is None:
        raise AriError(f"{source} has no rows. It needs a header row, with rows below it.")
    where = f"{source}, line {header.last_line}"
    if header.missing:
        raise AriError(f"{where}: {_what_is_missing(header, layout)}")
    chosen, meant = _chosen(layout), _meant(layout, header.headings)
    for field, found in header.positions.items():
        if not found:
            continue
        namesakes = len(found) if field in chosen else meant.count(meant[found[0]])
        if namesakes > 1:
            raise AriError(f"{where}: two {field} columns have the same name. Remove one.")
    return header


def _meant(layout: Layout, headings: list[str]) -> list[str]:
    return [column_key(heading) for heading in layout.meanings(headings)]


def _chosen(layout: Layout) -> dict[str, str]:
    choices = layout.choices or {}
    fields = {column_key(field): field for field in layout.columns}
    for field in choices:
        if column_key(field) not in fields:
            raise AriError(
                f"--column: there is no field {field!r}. "
                f"The fields are: {', '.join(layout.columns)}."
            )
    return {fields[column_key(field)]: heading.strip() for field, heading in choices.items()}


def _matches(wanted: str, headings: list[str]) -> list[int]:
    """An exact match comes first, since "Price" and "Price ($)" share a key."""
    key = column_key(wanted)
    exact = [i for i, heading in enumerate(headings) if wanted and heading == wanted]
    return exact or [i for i, heading in enumerate(headings) if key and column_key(heading) == key]


def _what_is_missing(header: Header, layout: Layout) -> str:
    field, present = header.missing[0], header.described
    if heading := _chosen(layout).get(field):
        return f"no column is headed {heading!r}, which --column names for {field}. {present}"
    if layout.choices is None:
        return (
            f"no {field} column. The file needs a header row with a column "
            f"named one of: {', '.join(layout.columns[field])}. {present}"
        )
    fields = list(dict.fromkeys(header.missing))
    flags = " ".join(f"--column {name}=HEADER" for name in fields)
    return f"no {' or '.join(fields)} column. {present} Say which to read with {flags}."
