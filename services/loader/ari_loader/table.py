"""Set-based reads and writes of structs whose fields are a table's columns."""

from collections.abc import Callable, Collection, Container, Iterable
from operator import attrgetter
from typing import Any, Generic, TypeVar

import msgspec

from ari_common.runtime.database import Connection

Row = TypeVar("Row", bound=msgspec.Struct)


class Table(Generic[Row]):
    """`newest` names a column whose highest value wins. Names come from code, never from data."""

    def __init__(self, name: str, row: type[Row], *key: str, newest: str | None = None) -> None:
        self._name = name
        rows: Any = list[row]  # type: ignore[valid-type]
        self._decode: Callable[[str], list[Row]] = msgspec.json.Decoder(rows).decode
        self._key = key
        self._key_of = attrgetter(*key)
        self._columns = row.__struct_fields__
        rest = [column for column in row.__struct_fields__ if column not in key]
        self._upsert = (
            f"insert into {name} select * from jsonb_populate_recordset(null::{name}, $1) "
            f"on conflict ({', '.join(key)}) do update set "
            + ", ".join(f"{column} = excluded.{column}" for column in rest)
            + (f" where excluded.{newest} >= {name}.{newest}" if newest else "")
        )

    async def load(
        self, connection: Connection, keys: Collection[Any], column: str | None = None
    ) -> list[Row]:
        """The rows whose `column`, by default the first of the key, is among `keys`."""
        if not keys:
            return []
        where = f"{column or self._key[0]} = any($1)"
        query = f"select json_agg({self._name}) from {self._name} where {where}"
        return self._decode(await connection.fetchval(query, list(keys)) or "[]")

    async def load_all(self, connection: Connection) -> list[Row]:
        found = await connection.fetchval(f"select json_agg({self._name}) from {self._name}")
        return self._decode(found or "[]")

    async def store(
        self, connection: Connection, rows: Iterable[Row], *, loaded: Container[Any] | None = None
    ) -> None:
        """Given the keys that were `loaded`, the rest are new, and are copied in for speed."""
        new: list[Row] = []
        known: list[Row] = []
        for row in rows:
            (known if loaded is None or self._key_of(row) in loaded else new).append(row)
        if known:
            await connection.execute(self._upsert, known)
        if new:
            await connection.copy_records_to_table(
                self._name, records=map(msgspec.structs.astuple, new), columns=self._columns
            )
