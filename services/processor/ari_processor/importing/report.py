"""What an import did, or would do."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import date, timedelta
from typing import Any

from msgspec import Struct, field

from ari_common.model.events.imports import Tally
from ari_sources.files.report import FileReport, Remarks


class Sales(Struct):
    count: int
    earliest: date
    latest: date
    period_start: date
    period_end: date
    in_period: int


class KeptBack(Struct):
    """An agent's record, and the first row that gave it."""

    id: str
    where: str
    why: str


class Held(KeptBack):
    """A sale that waits for review."""


class Refused(Struct):
    """A file that was passed over."""

    name: str
    cause: str


class PermitsRead(Struct):
    """`other_portals` are the county's, if the file's own is none of them.

    `empty` are the parts that no permit has. Those `harvested` were left as they were.
    """

    county: str
    other_portals: list[str]
    empty: list[str]
    harvested: int = 0


ERASED, HIDDEN, DOUBTED = "erased", "hidden", "may be someone who is erased or hidden"
AT_DOUBTED_AGENCY = "their agency may be a hidden one, as `ari duplicates` shows"


class Report(Struct, kw_only=True):
    """`not_sales` were passed in or withdrawn. `erased` are people's records kept out.

    `kept_back` has them and others who get no page. Other reports hide `hidden_prices`.

    `left_out` counts sound rows by why they are not wanted. `waiting` are the codes of offices that
    have no name yet. Only an import that changed something has an `id`.
    """

    id: str | None = None
    source: str = ""
    kind: str = ""
    dry_run: bool = False
    files: list[FileReport] = []
    refused: list[Refused] = []
    rows: int = 0
    held: int = 0
    first_held: list[Held] = []
    commercial: int = 0
    without_agency: int = 0
    not_sales: int = 0
    left_out: dict[str, int] = {}
    waiting: list[str] = []
    repeats: int = 0
    erased: int = 0
    kept_back: list[KeptBack] = []
    hidden_prices: int = 0
    records: dict[str, Tally] = {}
    sales: Sales | None = None
    permits: PermitsRead | None = None
    clicks: int | None = None
    skipped: Remarks = field(default_factory=Remarks)
    notes: Remarks = field(default_factory=Remarks)
    sample: list[Any] = []

    def keep_out(self, ids: Collection[str], rows: Mapping[str, object]) -> None:
        self.erased += len(ids)
        self.kept_back += (KeptBack(id, str(rows[id]), ERASED) for id in sorted(ids))


def sales_of(by_day: Counter[date], end: date) -> Sales | None:
    if not by_day:
        return None
    year_before = end.replace(end.year - 1, day=28 if (end.month, end.day) == (2, 29) else end.day)
    within = sum(count for day, count in by_day.items() if year_before < day <= end)
    start = year_before + timedelta(days=1)
    return Sales(by_day.total(), min(by_day), max(by_day), start, end, within)
