"""What the open-data stand-ins share: a county's permits as a table that SQL can be asked of."""

import sqlite3
import weakref
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from ari_sandbox.portals.county import Permit
from ari_sandbox.portals.portal import Portal
from ari_sandbox.replies import Json


@dataclass(kw_only=True, eq=False)
class LayerPortal(Portal):
    """A row for each permit, kept up with the county. Row ids only ever grow."""

    columns: ClassVar[dict[str, str]]
    """Each column's type, in the vendor's words. The first column has the permit's number."""
    indexed: ClassVar[tuple[str, ...]]

    _published: dict[int, Permit] = field(default_factory=dict, init=False, repr=False)

    @abstractmethod
    def row(self, permit: Permit) -> Json: ...

    def add_row(self, like: Permit, **values: Any) -> None:
        """One more row, such as a second for a permit or one with no number, by column."""
        self._insert(self._table(), [(None, self.row(like) | values)])

    def remove(self, number: str) -> None:
        """As a publisher does whose filter hides cancelled permits."""
        self._table().execute(f"delete from rows where {next(iter(self.columns))} = ?", [number])

    def select(self, what: str, where: str, rest: str = "") -> list[Json]:
        """Raises `sqlite3.Error` for a query that makes no sense."""
        found = self._table().execute(f"select {what} from rows where ({where}) {rest}")
        names = [column[0] for column in found.description]
        return [dict(zip(names, row, strict=True)) for row in found]

    def remarks(self, permit: Permit) -> str:
        """Clerks write anything in a column of notes."""
        return f"Call {permit.owner} on {permit.owner_phone}, or write to {permit.owner_email}"

    def _table(self) -> sqlite3.Connection:
        table, changes = self._database, ", ".join(f"{name} = ?" for name in self.columns)
        for permit in self.county.changed_permits():
            if (known := self._published.get(permit.serial)) is permit:
                continue
            self._published[permit.serial] = permit
            if known is None and permit.serial >= self.county.permits:
                self._insert(table, [(permit.serial, self.row(permit))])
            else:
                values = [*map(self.row(permit).get, self.columns), permit.serial]
                table.execute(f"update rows set {changes} where serial = ?", values)
        return table

    @cached_property
    def _database(self) -> sqlite3.Connection:
        table = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, table.close)
        table.execute("pragma case_sensitive_like = on")
        names = ", ".join(self.columns)
        table.execute(
            f"create table rows (row_id integer primary key autoincrement, serial, {names})"
        )
        permits = map(self.county.permit, range(self.county.permits))
        self._insert(table, ((permit.serial, self.row(permit)) for permit in permits))
        for name in ("serial", *self.indexed):
            table.execute(f"create index by_{name} on rows ({name})")
        return table

    def _insert(self, table: sqlite3.Connection, rows: Iterable[tuple[int | None, Json]]) -> None:
        table.executemany(
            f"insert into rows values (null, ?{', ?' * len(self.columns)})",
            ([serial, *map(row.get, self.columns)] for serial, row in rows),
        )
