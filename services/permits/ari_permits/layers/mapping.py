"""A layer's columns, which field each holds, and the permits in its rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Literal

import msgspec
from msgspec import Struct, structs

from ari_common.model.permits.records import Permit
from ari_common.text import one_line
from ari_sources.files.header import Layout, as_header, column_key
from ari_sources.permits.columns import merged, read_row
from ari_sources.permits.headings import COLUMNS, SOMEONES, meanings
from ari_sources.permits.values import DATES, LONGEST_NUMBER

Row = Mapping[str, str]
Kind = Literal["text", "number", "day", "instant", "instant_with_offset"]

# Too loose to use unseen, so only a probe offers them. Shapefiles cut names to ten characters.
_GUESSES = {
    "number": r"^(permit|record|case|folder|application|job).*(no|num.*|nbr|id)$",
    "opened": r"appl|fil(ed|ing)|open|submit|receiv|creat",
    "issued": r"issu",
    "expires": r"expir",
    "completed": r"final|complet|closed",
    "status": r"status",
    "parcel": r"parcel|folio|taxlot|strap",
    "address": r"addr|location",
    "valuation": r"valu(e|ation)?(ttl|total)?$|cost",
    "type": r"type",
    "description": r"desc|des$|scope",
}
_OF_ANOTHER = re.compile(r"owner|applicant|contact|contractor|mail|master|parent")
_ROLE = re.compile(r"contact.?\d+.?type")


class Column(Struct, frozen=True, omit_defaults=True):
    """`alias` is its heading for people, if that differs. `codes` has the name of each code."""

    name: str
    kind: Kind = "text"
    alias: str = ""
    codes: dict[str, str] = {}

    @property
    def is_date(self) -> bool:
        return self.kind in ("day", "instant", "instant_with_offset")


class FieldMap(Struct, frozen=True):
    """The column of each field that has one. With `problems`, it cannot be used."""

    columns: dict[str, Column]
    problems: list[str]

    @property
    def dates(self) -> list[Column]:
        """What dates a row: the day it was opened or, failing that, the day it was issued."""
        found = (self.columns.get(field) for field in ("opened", "issued"))
        return [column for column in found if column and column.is_date]

    def read(self, row: Row) -> Permit | None:
        """None if it has no number. Some publishers write a sentence there until it is issued."""
        values = {field: row.get(column.name, "") for field, column in self.columns.items()}
        written = values.get("number", "")
        number = one_line(written)
        if not re.search(r"\d", number) or len(number) > LONGEST_NUMBER:
            return None
        mapped = {column.name for column in self.columns.values()}
        others = {name: text for name, text in row.items() if name not in mapped}
        # A padded number is found again only with its padding.
        key = written if written != number and written.isprintable() else None
        return read_row(values, others, key=key, has_detail=False)


def map_fields(columns: Sequence[Column], chosen: Mapping[str, str]) -> FieldMap:
    """The catalog's choices come first, then usual names, then usual aliases. "" is no column."""
    problems = [f"there is no field {field!r}" for field in chosen if field not in COLUMNS]
    choices = {field: name for field, name in chosen.items() if field in COLUMNS}
    layout, found = Layout(COLUMNS, (), choices, meanings=meanings), dict[str, Column]()
    for headings in _headings(columns):
        taken = list(found.values())
        for field, places in as_header(layout, 0, headings).positions.items():
            free = [columns[i] for i in places if field in choices or columns[i] not in taken]
            if free:
                found.setdefault(field, free[0])
    problems += [
        f"there is no column {name!r} for {field}"
        for field, name in choices.items()
        if name and field not in found
    ]
    if "number" not in found and not choices.get("number"):
        problems.append("no column is known to hold the permit's number")
    return FieldMap({field: found[field] for field in COLUMNS if field in found}, problems)


def propose(columns: Sequence[Column], chosen: Mapping[str, str]) -> tuple[FieldMap, list[str]]:
    """The catalog's sound choices, the usual names and some guesses, with the fields guessed."""
    working = map_fields(columns, chosen).columns
    sound = {field: name for field, name in chosen.items() if field in working or not name}
    found, guessed = dict(map_fields(columns, sound).columns), []
    someones = [
        column
        for headings in _headings(columns)
        for column, meaning in zip(columns, meanings(headings), strict=True)
        if meaning.endswith(SOMEONES)
    ]
    for field, pattern in _GUESSES.items():
        if field in found or field in sound or (field == "address" and "street" in found):
            continue
        taken = [*found.values(), *someones]
        free = (c for c in columns if c not in taken and c.is_date == (field in DATES))
        if column := next((c for c in free if _looks_like(pattern, c)), None):
            found[field] = column
            guessed.append(field)
    return FieldMap({field: found[field] for field in COLUMNS if field in found}, []), guessed


def contact_columns(headings: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs of a role and a name, which `read_row` reads with no mapping."""
    written = {heading.casefold(): heading for heading in headings}
    pairs = ((key, f"{key.removesuffix('type')}name") for key in written if _ROLE.fullmatch(key))
    return [(written[role], written[name]) for role, name in pairs if name in written]


def by_number(rows: Iterable[Permit]) -> tuple[Permit, ...]:
    """One permit for each number, the same in whatever order its rows came."""
    groups: defaultdict[str, list[Permit]] = defaultdict(list)
    for row in rows:
        groups[row.number].append(row)
    return tuple(group[0] if len(group) == 1 else _whole(group) for group in groups.values())


def _headings(columns: Sequence[Column]) -> tuple[list[str], list[str]]:
    return [c.name for c in columns], [c.alias or c.name for c in columns]


def _whole(rows: list[Permit]) -> Permit:
    """The latest row has the status, and the earliest the day it began."""

    def age(row: Permit) -> tuple[date, date, bytes]:
        return (
            row.opened or row.issued or date.min,
            row.issued or date.max,
            msgspec.json.encode(row),
        )

    return structs.replace(
        merged(sorted(rows, key=age, reverse=True)),
        opened=min((row.opened for row in rows if row.opened), default=None),
        issued=min((row.issued for row in rows if row.issued), default=None),
    )


def _looks_like(pattern: str, column: Column) -> bool:
    keys = column_key(column.name), column_key(column.alias)
    return any(re.search(pattern, key) and not _OF_ANOTHER.search(key) for key in keys)
