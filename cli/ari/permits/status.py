"""A job's status, in words."""

from ari import output
from ari.reports import Row
from ari_common.text import counted, percent_done
from ari_permits.status import COUNTS, JobStatus, LayerStatus


def describe_all(jobs: list[JobStatus]) -> None:
    if not jobs:
        output.say("No job yet. Start with `ari permits probe`, or try `ari demo --permits`.")
    for place, job in enumerate(jobs):
        if place:
            output.say()
        describe(job)


def describe(job: JobStatus) -> None:
    state = f"{job.state}, {percent_done(job.progress)}"
    if job.finished_at:
        state = f"{job.state} {output.cell_text(job.finished_at)}"
    output.say(f"{job.job}: {counted(job.totals['permits'], 'permit')}, {state}", "bold")
    if job.kind == "harvest":
        columns = COUNTS[:-2]
    else:
        columns = ["days_covered", "permits", "done", "blocked", "failed", "waiting"]
    output.records(map(_for_people, job.jurisdictions), ["jurisdiction", *columns, "time_left"])
    if job.ineligible:
        output.say(f"{counted(job.ineligible, 'row')} not eligible under policy {job.policy}.")
    for layer in job.layers:
        _describe_layer(layer)
    for warning in _warnings(job):
        output.say(warning, "yellow")


def duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} s"


def _describe_layer(layer: LayerStatus) -> None:
    if layer.newest:
        output.say(f"The newest date in {layer.portal} is {layer.newest}.")
    if layer.undated:
        output.say(f"  {counted(layer.undated, 'permit')} could not be searched for by date.")
    if layer.stale:
        output.say("  The feed looks stale: it may have stopped or moved.", "yellow")
    if layer.missing:
        output.say(f"  It no longer lists {counted(layer.missing, 'permit')}.", "yellow")
    if layer.unnumbered:
        rows = counted(layer.unnumbered, "row")
        output.say(f"  Left out, with no permit number: {rows}. See `ari permits dump`.", "yellow")


def _for_people(row: Row) -> Row:
    covered = f"{row['days_covered']:,} of {row['days']:,}" if row["days"] else None
    return row | {
        "jurisdiction": row["jurisdiction"] or "(none)",
        "days_covered": covered if row["portal"] else "unsupported",
        "time_left": duration(row["seconds_left"]) if row["seconds_left"] else None,
    }


def _about_rows(job: JobStatus) -> list[str]:
    said = []
    if job.skipped:
        said.append(f"{counted(job.skipped, 'row')} malformed, unrouted or unsupported:")
        said += [f"  line {row['line']}: {row['reason']}" for row in job.skipped_rows]
    if job.skipped > len(job.skipped_rows):
        said.append("  ... `ari permits dump` writes them all.")
    if job.doubtful:
        said.append(f"Permits in doubt, and not taken, at {counted(job.doubtful, 'parcel')}:")
        said += [f"  {row['parcel']}: {', '.join(row['numbers'])}" for row in job.doubtful_rows]
    if job.doubtful > len(job.doubtful_rows):
        said.append("  ... `ari permits dump` writes them all.")
    return said


def _warnings(job: JobStatus) -> list[str]:
    totals, said = job.totals, _about_rows(job)
    if job.kind == "backfill" and (places := job.unsupported_places):
        said.append(f"Left out, with no portal that can be searched by date: {', '.join(places)}.")
    if totals["failed"]:
        said.append(f"{totals['failed']:,} failed. `ari work list --dead` says why.")
    for row in job.jurisdictions:
        if row["paused"]:
            said.append(f"{row['jurisdiction']} is paused: {row['paused']}")
        elif row["without_permits"] == row["eligible"] > 0:
            said.append(f"No parcel in {row['jurisdiction']} has a permit. Check parcel_format.")
    return said + [
        f"{delay.portal} can go on at {output.cell_text(delay.until)} ({delay.reason}). "
        "Run this again then, or add --wait."
        for delay in job.holdups
        if delay.until
    ]
