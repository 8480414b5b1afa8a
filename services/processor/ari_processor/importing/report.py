"""What an import did, or would do."""

from datetime import date

from msgspec import Struct, field

from ari_common.model.events.imports import Tally
from ari_common.model.reading import Row
from ari_common.tabular.report import FileReport, Remarks


class Sales(Struct):
    count: int
    earliest: date
    latest: date
    period_start: date
    period_end: date
    in_period: int


class Report(Struct, kw_only=True):
    """`not_sales` were passed in or withdrawn. `erased` are people who were kept out.

    `left_out` counts sound rows by why they are not wanted. `waiting` are the codes of offices that
    have no name yet.
    """

    source: str = ""
    kind: str = ""
    dry_run: bool = False
    files: list[FileReport] = []
    rows: int = 0
    not_sales: int = 0
    left_out: dict[str, int] = {}
    waiting: list[str] = []
    repeats: int = 0
    erased: int = 0
    records: dict[str, Tally] = {}
    sales: Sales | None = None
    skipped: Remarks = field(default_factory=Remarks)
    notes: Remarks = field(default_factory=Remarks)
    sample: list[Row] = []
