"""Pages as tables. The columns follow from the export's format, so the two cannot drift apart."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import inspect

from ari_common.model.events.work import Json
from ari_common.model.format import PAGES

Cell = str | int | float | None
# The keys that lead to a value, such as ("figures", "sales").
Keys = tuple[str, ...]

_SINGULAR = {"agents": "agent", "agencies": "agency", "suburbs": "suburb"}
# It only repeats the other fields.
_LEFT_OUT = ("json_ld",)
_SQL_TYPES = {inspect.IntType: "integer", inspect.BoolType: "integer", inspect.FloatType: "real"}


@dataclass
class Table:
    """A row for each page, or for each entry of the list that `list_at` leads to."""

    name: str
    list_at: Keys = ()
    fields: dict[str, tuple[Keys, str]] = field(default_factory=dict)

    @property
    def key(self) -> dict[str, str]:
        return {"page_id": "text", "position": "integer"} if self.list_at else {"id": "text"}

    @property
    def columns(self) -> dict[str, str]:
        """Each with its type in SQL."""
        return self.key | {name: kind for name, (_, kind) in self.fields.items()}

    def rows(self, page: Json) -> list[list[Cell]]:
        if not self.list_at:
            return [self._cells(page)]
        entries = enumerate(_value_at(page, self.list_at) or [], 1)
        return [[page["id"], position, *self._cells(entry)] for position, entry in entries]

    def _cells(self, record: Json) -> list[Cell]:
        return [_cell(_value_at(record, keys)) for keys, _ in self.fields.values()]


def tables_of(section: str) -> list[Table]:
    tables = [pages := Table(section)]
    for keys, kind in _leaves(inspect.type_info(PAGES[section])):
        if isinstance(kind, inspect.CollectionType) and _is_struct(kind.item_type):
            tables.append(entries := Table("_".join((_SINGULAR[section], *keys)), keys))
            for leaf in _leaves(kind.item_type):
                _add_column(entries, *leaf)
        elif keys != _LEFT_OUT:
            _add_column(pages, keys, kind)
    return tables


def _add_column(table: Table, keys: Keys, kind: inspect.Type) -> None:
    # An agency gives its principal's name twice: alone, and in the link to their page.
    table.fields.setdefault("_".join(keys), (keys, _SQL_TYPES.get(type(kind), "text")))


def _is_struct(kind: inspect.Type) -> bool:
    return isinstance(kind, inspect.StructType)


def _leaves(kind: inspect.Type, keys: Keys = ()) -> Iterator[tuple[Keys, inspect.Type]]:
    if isinstance(kind, inspect.UnionType):
        known = [member for member in kind.types if not isinstance(member, inspect.NoneType)]
        kind = known[0] if len(known) == 1 else kind
    if isinstance(kind, inspect.StructType):
        for member in kind.fields:
            yield from _leaves(member.type, (*keys, member.encode_name))
    else:
        yield keys, kind


def _value_at(value: Any, keys: Keys) -> Any:
    for key in keys:
        value = value and value.get(key)
    return value


def _cell(value: Any) -> Cell:
    if isinstance(value, Cell):
        return value
    return msgspec.json.encode(value).decode()
