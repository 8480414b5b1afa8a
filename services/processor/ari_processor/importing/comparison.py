"""What the importer gives each kind of record to compare with, and what it wants back."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, TypeVar

import polars as pl

from ari_common.model.events import Event
from ari_common.model.events.work import Json
from ari_common.runtime.database import Connection, named_sql
from ari_common.runtime.settings import Settings
from ari_processor.importing.staging import Staged, Where

T = TypeVar("T")

SQL = named_sql(__package__, "queries.sql")


@dataclass(frozen=True)
class Comparison:
    """With `replace`, whatever the files lack is to be retired."""

    connection: Connection
    staged: Staged
    settings: Settings
    now: datetime
    import_id: str
    replace: bool

    @property
    def own(self) -> Json:
        """The fields that all the import's events share."""
        return {"at": self.now, "import_id": self.import_id}

    @property
    def stamp(self) -> Json:
        """Those, for an event that has a source."""
        return self.own | {"source": self.staged.report.source}


class Loss(NamedTuple):
    """How many of its source's records of one kind an import would retire."""

    kind: str
    lost: int
    of: int


@dataclass
class Outcome:
    """`events` are only what differs. The report and `losses` are whole before any is made.

    `rows` are more of them, few and large, that are made while the server syncs the others.
    `people` and `sale_ids` are those given, for what the report says once they are linked.
    """

    events: Iterable[Event]
    rows: Iterable[Event] = ()
    losses: list[Loss] = field(default_factory=list)
    people: Mapping[str, Where] = field(default_factory=dict)
    sale_ids: pl.Series | None = None


Compare = Callable[[Comparison], Awaitable[Outcome]]


def in_parts(items: Sequence[T], size: int) -> Iterator[list[T]]:
    return (list(items[start : start + size]) for start in range(0, len(items), size))
