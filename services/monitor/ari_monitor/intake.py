"""What imports have left for the operator: files passed over, rows skipped and sales held."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from ari_common.runtime.database import Connection, fetch
from ari_common.text import counted
from ari_monitor.sql import SQL, rows

HOW_TO_CLEAR = "Mend or remove each file. If it came from a command, then import again."
_FILES_NAMED = 5


class File(Struct, kw_only=True):
    """`at` is when this version of it was first read. One with no `cause` was not refused."""

    path: str
    kind: str
    source: str
    at: datetime
    cause: str | None = None
    rows: int = 0
    skipped: int = 0

    def __str__(self) -> str:
        if self.cause is None:
            return f"{self.path}: {self.skipped:,} of {counted(self.rows, 'row')} skipped"
        return self.cause if self.path in self.cause else f"{self.path}: {self.cause}"


class Intake(Struct, kw_only=True):
    """Files are newest first. `files_alert` and `sales_alert` are the last alerts' ids."""

    refused: list[File] = []
    partly_read: list[File] = []
    held_sales: int = 0
    is_held_since_alert: bool = False
    files_alert: str = ""
    sales_alert: str = ""


async def read_intake(connection: Connection) -> Intake:
    files = await fetch(connection, File, SQL["troubled_files"])
    [held] = await rows(connection, "intake")
    return Intake(
        refused=[file for file in files if file.cause is not None],
        partly_read=[file for file in files if file.cause is None],
        **held,
    )


def named(files: Sequence[File]) -> list[str]:
    lines = list(map(str, files[:_FILES_NAMED]))
    if more := len(files) - len(lines):
        lines.append(f"And {more:,} more, which `ari status --json` lists.")
    return lines


def waiting(sales: int) -> str:
    return f"{counted(sales, 'sale waits', 'sales wait')} for review"
