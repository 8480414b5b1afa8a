"""Where each job stands, by jurisdiction."""

from datetime import date, datetime, timedelta
from typing import Literal

from msgspec import Struct

from ari_common.errors import AriError
from ari_common.model.events.work import Json
from ari_common.model.permits.names import NO_DAY
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.service import Context
from ari_permits.progress import Delay, Progress
from ari_permits.sql import SQL

COUNTS = ["eligible", "done", "without_permits", "unrouted", "unsupported", "blocked", "failed"]
COUNTS += ["waiting", "malformed", "permits"]
_OF_THE_JOB = ("job", "county", "kind", "started_at", "finished_at")
_ROWS_SHOWN = 5
# Feeds stop without a word.
STALE_AFTER = timedelta(days=60)


def is_stale(newest: date | None, today: date) -> bool:
    return newest is not None and today - newest > STALE_AFTER


class LayerStatus(Struct):
    """Of an open-data portal in a backfill. It is `stale` if `newest` is long before the last day.

    It no longer lists `missing` permits. It has `undated` ones, and `unnumbered` rows.
    """

    portal: str
    last_day: date
    newest: date | None
    missing: int
    undated: int
    unnumbered: int
    stale: bool = False

    def __post_init__(self) -> None:
        self.stale = is_stale(self.newest, self.last_day)


class JobStatus(Struct):
    """`skipped_rows` are the first few that were malformed, unrouted or unsupported.

    `doubtful` parcels have permits that may or may not be theirs, like the `doubtful_rows`.
    """

    job: str
    kind: str
    county: str
    policy: str | None
    ineligible: int
    started_at: datetime
    finished_at: datetime | None
    state: Literal["active", "paused", "blocked", "failed", "finished"]
    progress: float
    totals: dict[str, int]
    jurisdictions: list[Json]
    skipped_rows: list[Json]
    holdups: list[Delay] = []
    layers: list[LayerStatus] = []
    doubtful: int = 0
    doubtful_rows: list[Json] = []

    @property
    def skipped(self) -> int:
        """Rows of its file. A backfill has no file, and counts whole places as unsupported."""
        if self.kind != "harvest":
            return 0
        return self.totals["malformed"] + self.totals["unrouted"] + self.totals["unsupported"]

    @property
    def unsupported_places(self) -> list[str]:
        return [row["jurisdiction"] for row in self.jurisdictions if row["unsupported"]]


async def gather(connection: Connection, job: str | None) -> list[JobStatus]:
    everywhere, found = await connection.fetch(SQL["job_status"], job), []
    for known in await connection.fetch(SQL["jobs"], job):
        rows = [
            {name: value for name, value in row.items() if name not in _OF_THE_JOB}
            for row in everywhere
            if row["job"] == known["job"]
        ]
        skipped = await connection.fetch(SQL["skipped_rows"], known["job"], _ROWS_SHOWN)
        doubtful = await connection.fetch(SQL["doubtful_rows"], known["job"], _ROWS_SHOWN)
        found.append(
            JobStatus(
                **known,
                totals={name: sum(row[name] for row in rows) for name in COUNTS},
                jurisdictions=rows,
                skipped_rows=[dict(row) for row in skipped],
                layers=await fetch(connection, LayerStatus, SQL["layers"], known["job"], NO_DAY),
                doubtful=doubtful[0]["total"] if doubtful else 0,
                doubtful_rows=[{k: v for k, v in row.items() if k != "total"} for row in doubtful],
            )
        )
    return found


async def after_run(context: Context, job: str, ended: Progress) -> JobStatus:
    async with context.database.snapshot() as connection:
        [status] = await gather(connection, job)
    status.holdups = ended.delays
    return status


async def known_job(connection: Connection, job: str | None) -> str:
    """The job of that name or, with none given, the only job."""
    names: list[str] = [row["job"] for row in await connection.fetch(SQL["job_names"], job)]
    if job in names or (job is None and len(names) == 1):
        return job or names[0]
    raise AriError(
        f"Name one of the jobs: {', '.join(names)}." if names else "There is no job yet."
    )
