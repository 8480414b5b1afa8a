"""`ari permits`."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from ari import output
from ari.catching_up import catch_up
from ari.commands import (
    asynchronous,
    column_option,
    configured,
    dry_run_option,
    json_option,
    stop_on_signal,
    tables,
)
from ari.commands.orders import give
from ari.permits import dumping, running
from ari.permits.samples import describe_findings, describe_lookup, looked_up
from ari.permits.status import describe, describe_all
from ari.session import session
from ari_common.clock import system_clock
from ari_common.errors import AriError
from ari_common.model.commands.permits import Throttle
from ari_common.model.permits.names import county_key
from ari_common.runtime.service import Context
from ari_common.runtime.settings import Settings
from ari_common.runtime.settings.imports import Watch
from ari_common.text import counted
from ari_permits import jobs, offline, samples
from ari_permits import status as statuses
from ari_permits.catalog import Catalog, read_catalog
from ari_permits.progress import Progress

_EARLIEST_YEAR = 1900

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
day = click.DateTime(["%Y-%m-%d"])
catalog_argument = click.argument(
    "catalog", type=existing_file, callback=lambda _ctx, _param, path: read_catalog(path)
)
encoding_option = click.option("--encoding", default="utf-8-sig", help="If the file is not UTF-8.")
wait_option = click.option("--wait", is_flag=True, help="Stay through pauses of over a minute.")


def _place_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--address", default="", help="For a portal that has no search by parcel."),
        click.option("--jurisdiction", help="The catalog's name for where it is."),
        click.option("--city", default="", help="Its situs city."),
    ):
        command = option(command)
    return command


@click.group()
def permits() -> None:
    """Harvest building permits from county portals. A CATALOG is a county's YAML file."""


@permits.command()
@catalog_argument
@click.option("--parcel", "parcels", multiple=True, metavar="ID...", help="Parcels to try.")
@click.argument("more", nargs=-1, metavar="")
@_place_options
@click.option(
    "--county-parcels",
    type=click.IntRange(1, 10**8),
    default=samples.COUNTY_PARCELS,
    show_default=True,
    help="How many parcels to estimate for.",
)
@json_option
@asynchronous
async def probe(
    catalog: Catalog,
    parcels: tuple[str, ...],
    more: tuple[str, ...],
    county_parcels: int,
    as_json: bool,
    jurisdiction: str | None,
    **place: str,
) -> None:
    """Try a few parcels, and estimate the county. One of them must be known to have permits.

    An open-data portal needs no parcel. The probe proposes which column holds each field.
    """
    advice = (
        "a parcel known to have permits, since a wrong parcel_format looks like an empty county"
    )
    plan: jobs.Plan | None = None
    if parcels:
        targets = samples.targets(catalog, parcels + more, jurisdiction, **place)
        plan = jobs.of_probe(catalog, targets, system_clock())
    elif not more:
        places = [each.name for each in samples.places_called(catalog, jurisdiction)]
        plan = jobs.of_survey(catalog, places, system_clock())
    if not plan:
        raise click.UsageError(f"Give --parcel with {advice}.")
    async with session(configured()) as context:
        ended = await _run(context, catalog, plan)
        found = await samples.findings(context, plan.start, county_parcels)
    output.show(found, as_json, describe_findings)
    _require_finished(ended)
    if unread := [layer for layer in found.layers if not layer.survey]:
        raise AriError("\n".join(f"{x.portal} could not be read: {x.reason}." for x in unread))
    if parcels and not found.estimate:
        raise AriError(f"No permit was found, so there is no estimate. Try {advice}.")


@permits.command()
@catalog_argument
@click.argument("id")
@_place_options
@json_option
@asynchronous
async def parcel(
    catalog: Catalog, id: str, as_json: bool, jurisdiction: str | None, **place: str
) -> None:
    """Fetch one parcel's permits now, ahead of any harvest."""
    [target] = samples.targets(catalog, [id], jurisdiction, **place)
    plan = jobs.of_lookup(catalog, target, system_clock())
    async with session(configured()) as context:
        ended = await _run(context, catalog, plan)
        async with context.database.snapshot() as connection:
            found = await looked_up(connection, plan.start.job)
    output.show(found, as_json, describe_lookup)
    _require_finished(ended)
    if found.state != "done":
        raise AriError(f"{id} could not be fetched: {found.reason}.")


@permits.command()
@catalog_argument
@click.argument("parcels", type=existing_file)
@click.option("--yes", is_flag=True, help="Go ahead even if it will take over 48 hours.")
@click.option("--again", is_flag=True, help="Search even the parcels that were searched lately.")
@wait_option
@encoding_option
@json_option
@asynchronous
async def harvest(
    catalog: Catalog,
    parcels: Path,
    yes: bool,
    again: bool,
    wait: bool,
    encoding: str,
    as_json: bool,
) -> None:
    """Fetch the permits of the parcels or permit numbers in a CSV or JSON Lines file.

    Running it again resumes the job. Once that has finished, it takes only what is new, and
    revisits the permits that are still open.
    """
    settings = configured()
    refresh_days = 0 if again else settings.permits.refresh_days
    plan = jobs.of_file(catalog, parcels, encoding, refresh_days, system_clock())
    await _run_in_bulk(settings, catalog, plan, as_json, wait=wait, yes=yes)


@permits.command()
@catalog_argument
@click.option("--from", "first", type=day, required=True, help="The first day, as 1990-01-01.")
@click.option("--to", "last", type=day, help="The last day.  [default: today]")
@click.option("--lists-only", is_flag=True, help="Take what the lists show, and open no permit.")
@click.option("--again", is_flag=True, help="List open data afresh, even where its counts agree.")
@wait_option
@json_option
@asynchronous
async def backfill(
    catalog: Catalog,
    first: datetime,
    last: datetime | None,
    lists_only: bool,
    again: bool,
    wait: bool,
    as_json: bool,
) -> None:
    """Fetch every permit opened in a span of days.

    Running it again takes only the days not yet covered, and revisits permits still open. For
    open data, it also lists again the days whose count of rows has changed.
    """
    if first.year < _EARLIEST_YEAR:
        raise click.BadParameter(f"It is before {_EARLIEST_YEAR}.", param_hint="--from")
    settings, now = configured(), system_clock()
    days = first.date(), min(now.date(), (last or now).date())
    refresh_days = 0 if again else settings.permits.refresh_days
    plan = jobs.of_days(catalog, *days, not lists_only, now, refresh_days)
    await _run_in_bulk(settings, catalog, plan, as_json, wait=wait)


@permits.command("import")
@click.argument("file", type=existing_file)
@click.option("--county", required=True, help="The county's name, as in its catalog.")
@click.option("--portal", help="The catalog's key for the portal that the file is from.")
@encoding_option
@column_option
@dry_run_option
@json_option
@asynchronous
async def import_file(
    file: Path,
    county: str,
    portal: str | None,
    dry_run: bool,
    as_json: bool,
    **how: Any,
) -> None:
    """Load a table of permits from CSV or a workbook, and export them. Makes no request.

    Importing again changes only what differs.
    """
    from ari.permits.importing import import_permits  # Only now, since it is slow to import.

    watch = Watch(kind="permits", path=str(file), county=county, portal=portal, **how)
    await import_permits(watch, dry_run=dry_run, as_json=as_json)


@permits.command()
@click.argument("job", required=False)
@json_option
@asynchronous
async def status(job: str | None, as_json: bool) -> None:
    """Show each job's progress, by jurisdiction."""
    async with tables() as (_, connection):
        found = await statuses.gather(connection, job and await statuses.known_job(connection, job))
    output.show({"jobs": found}, as_json, lambda _: describe_all(found))


@permits.command()
@click.argument("job", required=False)
@click.option(
    "--format",
    type=click.Choice(["folders", "blds"]),
    default="folders",
    show_default=True,
    help="blds is one standard CSV, of only what is public.",
)
@click.option("--county", help="With --format blds, only this county.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="The folder or file to write.  [default: ./JOB, or ./JOB.csv for blds]",
)
@json_option
@asynchronous
async def dump(
    job: str | None, format: str, county: str | None, out: Path | None, as_json: bool
) -> None:
    """Write a job as permit-lists/, raw/, extracted/ and status/. They hold personal details.

    With --format blds and no JOB, it writes every permit, imported ones included.
    """
    from ari_exporter.dump import require_fit_to_dump  # Polars is slow to import.

    if county and format != "blds":
        raise click.UsageError("--county needs --format blds.")
    async with tables() as (context, connection):
        await require_fit_to_dump(context, connection)
        if format == "blds":
            await dumping.as_blds(connection, job, county and county_key(county), out, as_json)
        else:
            await dumping.as_folders(context, connection, job, out, as_json)


@permits.command()
@click.option("--county", help="Only this county.")
@json_option
@asynchronous
async def reparse(county: str | None, as_json: bool) -> None:
    """Extract each permit again from its stored pages. Makes no request."""
    async with session(configured()) as context:
        await catch_up(context)
        done = await offline.reparse(context, county and county_key(county))
        await catch_up(context)
    message = f"Extracted {counted(done.permits, 'permit')} again, and {done.changed:,} changed."
    output.show(done, as_json, lambda _: output.say(message))
    for id, reason in done.unreadable.items():
        raise AriError(f"{len(done.unreadable):,} could not be read, such as {id}: {reason}.")


@permits.command()
@click.argument("portal")
@click.option("--concurrency", type=int, help="The most sessions at once.")
@click.option("--spacing", "spacing_seconds", type=float, help="Seconds between requests.")
@json_option
@asynchronous
async def throttle(as_json: bool, **fields: object) -> None:
    """Change a portal's limits, for every replica and at once."""
    await give(Throttle, as_json, **fields)


async def _run(
    context: Context, catalog: Catalog, plan: jobs.Plan, *, wait: bool = False, yes: bool = True
) -> Progress:
    await running.start(context, catalog, plan, yes=yes)
    return await running.run(context, plan, stop_on_signal(), wait=wait)


async def _run_in_bulk(
    settings: Settings, catalog: Catalog, plan: jobs.Plan, as_json: bool, **how: bool
) -> None:
    async with session(settings) as context:
        ended = await _run(context, catalog, plan, **how)
        job = await statuses.after_run(context, plan.start.job, ended)
    output.show(job, as_json, describe)
    if faults := [delay for delay in ended.delays if delay.is_fault]:
        raise AriError("\n".join(f"{fault.portal} is paused: {fault.reason}" for fault in faults))


def _require_finished(ended: Progress) -> None:
    if not ended.finished:
        reasons = [f"{delay.portal} is held up: {delay.reason}" for delay in ended.delays]
        raise AriError("\n".join(reasons) or "Interrupted.")
