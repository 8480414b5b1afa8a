"""`ari doctor`."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Iterator

import click
from msgspec import structs

from ari import orders, output, services, unfinished
from ari.catching_up import catch_up
from ari.commands import asynchronous, configured, json_option
from ari.harvest import has_other_work
from ari.session import session
from ari_common.clock import system_clock
from ari_common.errors import AriError
from ari_common.model.commands import core
from ari_common.pages.scope import in_scope
from ari_common.pages.templating import Templates
from ari_common.runtime.log import OLD_CLUSTER
from ari_common.runtime.service import Context
from ari_common.runtime.settings import Settings
from ari_common.runtime.settings.imports import Watch
from ari_common.runtime.settings.loading import misspelt_variables, unknown_variables
from ari_common.runtime.settings.model import ModelSettings
from ari_common.text import counted
from ari_discovery import service as discovery
from ari_discovery.diagnosis import Check, conclusions, probe_result
from ari_discovery.probe import REQUEST, Findings
from ari_enricher import models, money
from ari_enricher.trial import try_templates
from ari_monitor.status import read_status
from ari_quota.service import RunLimits
from ari_sources.domain.credentials import credentials_from

_STYLES = {"ok": "green", "note": "yellow", "problem": "red"}
_NO_KEY = Check("note", "credentials", "Domain is not set up, so nothing is fetched from it.")


@click.command()
@click.option("--probe", is_flag=True, help="Spend up to 7 calls to learn what the key can do.")
@json_option
@asynchronous
async def doctor(probe: bool, as_json: bool) -> None:
    """Check the settings and the servers. Exits with 1 if anything needs fixing."""
    checks = [check async for check in _checks(probe)]
    output.show(checks, as_json, _describe)
    if any(check.level == "problem" for check in checks):
        sys.exit(1)


def _describe(checks: list[Check]) -> None:
    for check in checks:
        advice = f" Set {check.setting}" if check.setting else ""
        output.say(
            f"{check.level:9}{check.subject:13}{check.finding}{advice}", _STYLES[check.level]
        )


async def _checks(probe: bool) -> AsyncIterator[Check]:
    subject = "settings"
    try:
        settings = configured()
        yield Check("ok", subject, f"Depth {settings.depth}; home {settings.home}.")
        for check in _variables():
            yield check
        if settings.domain_is_set_up:
            yield _credentials(settings)
        if settings.model.is_configured:
            yield _model(settings.model)
        yield _export_folder(settings)
        for number, watch in enumerate(settings.imports, 1):
            yield _watched(number, watch)
        subject = "servers"
        async with session(settings) as context:
            async for check in _servers(context):
                yield check
            yield await _pages(context)
            if not settings.domain_is_set_up:
                yield await _without_key(context, probe)
            elif probe and _credentials(settings).level == "ok":
                for check in await _probe(context):
                    yield check
    except AriError as error:
        yield Check("problem", subject, str(error))


def _variables() -> Iterator[Check]:
    for name, meant in misspelt_variables().items():
        yield Check("problem", "settings", f"{name} is not a setting. Did you mean {meant}?")
    for name in unknown_variables():
        yield Check("note", "settings", f"{name} is not a setting, and has no effect.")


async def _without_key(context: Context, probe: bool) -> Check:
    missing = _credentials(context.settings)
    if probe:
        return missing
    if await has_other_work(context):
        return _NO_KEY
    advice = "Or begin with your own files: `ari import agents FILE`."
    return structs.replace(missing, finding=f"{missing.finding} {advice}")


async def _pages(context: Context) -> Check:
    subject = "export"
    try:
        async with context.database.snapshot() as connection:
            ids, subject = await in_scope(connection, context.settings), "templates"
            tried = await try_templates(connection, context.settings, ids)
    except AriError as error:
        return Check("problem", subject, str(error))
    if not tried:
        return Check("ok", subject, "They parse. There is no page to try them on yet.")
    return Check("ok", subject, f"They work on {counted(tried, 'page')}.")


def _credentials(settings: Settings) -> Check:
    try:
        credentials_from(settings, system_clock)
    except AriError as error:
        return Check("problem", "credentials", str(error))
    return Check("ok", "credentials", "An API key." if settings.domain_api_key else "OAuth.")


def _model(settings: ModelSettings) -> Check:
    try:
        templates = Templates(settings.templates)
    except AriError:  # The check of the templates reports it.
        templates = Templates(None)
    if problem := models.refusal(settings) or money.shortfall(settings, templates):
        return Check("problem", "model", problem)
    read, wrote = models.prices(settings)
    prices = f"${read:g} for a million tokens in and ${wrote:g} out"
    return Check("ok", "model", f"{models.name(settings)}, at {prices}.")


def _export_folder(settings: Settings) -> Check:
    folder = next(path for path in (settings.exports, *settings.exports.parents) if path.exists())
    if folder.is_dir() and os.access(folder, os.W_OK):
        return Check("ok", "export", f"{settings.exports} can be written.")
    return Check("problem", "export", f"{folder} cannot be written.", "ARI_EXPORT_DIR")


def _watched(number: int, watch: Watch) -> Check:
    # Only now, since they are slow to import.
    from ari_processor.importing.arrivals import files_named
    from ari_processor.importing.readers import READERS
    from ari_processor.importing.request import request_for

    entry = f"Entry {number} of [[imports]]"
    try:
        files = files_named(watch.path, READERS[request_for(watch).kind].suffixes)
    except AriError as error:
        return Check("problem", "imports", f"{entry} is not usable. {error}")
    if closed := [file for file in files if not os.access(file, os.R_OK)]:
        return Check("problem", "imports", f"{entry} names {closed[0]}, which cannot be read.")
    found = f"{counted(len(files), 'file')} of {watch.kind}" if files else "no file yet"
    return Check("ok" if files else "note", "imports", f"{entry} finds {found} at {watch.path}.")


async def _servers(context: Context) -> AsyncIterator[Check]:
    version = context.log.client.connected_server_version
    events = counted(await context.log.last_seq(), "event")
    yield Check("ok", "NATS", f"Version {version.major}.{version.minor}, with {events}.")
    if (version.major, version.minor) < (2, 10):
        yield Check("note", "NATS", "Before 2.10, a power cut can lose the last two minutes.")
    if await context.log.lets_rivals_both_win():
        yield Check("problem", "NATS", OLD_CLUSTER)
    if problem := await unfinished.awaited_export(context.log, context.settings):
        yield Check("problem", "export", problem)
    await catch_up(context)
    status = await read_status(context)
    yield Check("ok", "Postgres", "Its tables are level with the log.")
    if status.quarantined:
        yield Check("problem", "log", f"{counted(status.quarantined, 'event')} in quarantine.")
    for name, budget in status.budgets.items():
        if budget.pause:
            yield Check("note", "budget", f"{name} is paused: {budget.pause.reason}")
    for concern in status.health.concerns if status.health else []:
        yield Check("note", "health", f"{concern.title}. `ari status` says more.")


async def _probe(context: Context) -> list[Check]:
    """Through quota like any other call, so it is counted, and nothing else is spent."""
    await orders.send(context, core.Probe())
    loops = services.loops_of(context, ["quota", "loader"], RunLimits(kinds=["probe"]))
    async with services.recorded_run(context, "doctor", ["quota", "loader", "discovery"]):
        await services.until_done(context, [*loops, discovery.worker(context)], asyncio.Event())
    async with context.database.snapshot() as connection:
        found = await probe_result(connection)
    if isinstance(found, Findings):
        return list(conclusions(found, context.settings))
    await orders.send(context, core.Skip(keys=[REQUEST.key]))
    return [Check("problem", "probe", found)]
