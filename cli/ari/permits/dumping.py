"""Writes each format of `ari permits dump`, and says what was written."""

from pathlib import Path

from ari import output
from ari_common.runtime.blobs import Blobs
from ari_common.runtime.database import Connection
from ari_common.runtime.service import Context
from ari_common.text import counted
from ari_permits.dump import write_job
from ari_permits.files.blds import write_blds
from ari_permits.status import known_job


async def as_folders(
    context: Context, connection: Connection, job: str | None, out: Path | None, as_json: bool
) -> None:
    job = await known_job(connection, job)
    folder = out or Path(job)
    files = await write_job(connection, Blobs(context.log), job, folder)
    message = f"Wrote {counted(files.total(), 'file')} to {folder}."
    report = {"job": job, "folder": folder, "files": dict(files)}
    output.show(report, as_json, lambda _: output.say(message))


async def as_blds(
    connection: Connection, job: str | None, county: str | None, out: Path | None, as_json: bool
) -> None:
    job = await known_job(connection, job) if job else None
    file = out or Path(f"{job or county or 'permits'}.csv")
    permits = await write_blds(connection, file, job, county)
    report = {"job": job, "county": county, "file": file, "permits": permits}
    message = f"Wrote {counted(permits, 'permit')} to {file}."
    output.show(report, as_json, lambda _: output.say(message))
