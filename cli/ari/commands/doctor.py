"""`ari doctor`."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Iterator
from typing import Literal

import click
import msgspec
from msgspec import Struct

from ari import orders, output, services
from ari.catching_up import catch_up
from ari.commands import asynchronous, configured, json_option
from ari.reports import rows
from ari.reports.status import gather
from ari.session import session
from ari_common.clock import system_clock
from ari_common.errors import AriError
from ari_common.model.commands import core
from ari_common.runtime.log import OLD_CLUSTER
from ari_common.runtime.service import Context
from ari_common.runtime.settings import Settings
from ari_common.text import counted
from ari_discovery import probe as probing
from ari_discovery import service as discovery
from ari_discovery.probe import Findings
from ari_quota.service import RunLimits
from ari_sources.domain.credentials import credentials_from

Level = Literal["ok", "note", "problem"]

_STYLES = {"ok": "green", "note": "yellow", "problem": "red"}


class Check(Struct):
    level: Level
    subject: str
    finding: str
    setting: str | None = None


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
        yield (credentials := _credentials(settings))
        yield _export_folder(settings)
        subject = "servers"
        async with session(settings) as context:
            async for check in _servers(context):
                yield check
            if probe and credentials.level == "ok":
                for check in await _probe(context):
                    yield check
    except AriError as error:
        yield Check("problem", subject, str(error))


def _credentials(settings: Settings) -> Check:
    try:
        credentials_from(settings, system_clock)
    except AriError as error:
        return Check("problem", "credentials", str(error))
    return Check("ok", "credentials", "An API key." if settings.domain_api_key else "OAuth.")


def _export_folder(settings: Settings) -> Check:
    folder = next(path for path in (settings.exports, *settings.exports.parents) if path.exists())
    if folder.is_dir() and os.access(folder, os.W_OK):
        return Check("ok", "export", f"{settings.exports} can be written.")
    return Check("problem", "export", f"{folder} cannot be written.", "ARI_EXPORT_DIR")


async def _servers(context: Context) -> AsyncIterator[Check]:
    version = context.log.client.connected_server_version
    events = counted(await context.log.last_seq(), "event")
    yield Check("ok", "NATS", f"Version {version.major}.{version.minor}, with {events}.")
    if (version.major, version.minor) < (2, 10):
        yield Check("note", "NATS", "Before 2.10, a power cut can lose the last two minutes.")
    if await context.log.lets_rivals_both_win():
        yield Check("problem", "NATS", OLD_CLUSTER)
    await catch_up(context)
    status = await gather(context)
    yield Check("ok", "Postgres", "Its tables are level with the log.")
    if status.quarantined:
        yield Check("problem", "log", f"{counted(status.quarantined, 'event')} in quarantine.")
    for name, budget in status.budgets.items():
        if budget.pause:
            yield Check("note", "budget", f"{name} is paused: {budget.pause.reason}")


async def _probe(context: Context) -> list[Check]:
    """Through quota like any other call, so it is counted, and nothing else is spent."""
    key = probing.REQUEST.key
    await orders.send(context, core.Probe())
    loops = services.loops_of(context, ["quota", "loader"], RunLimits(kinds=["probe"]))
    async with services.recorded_run(context, "doctor", ["quota", "loader", "discovery"]):
        await services.until_done(context, [*loops, discovery.worker(context)], asyncio.Event())
    async with context.database.snapshot() as connection:
        [work] = await rows(connection, "probe", key)
    if work["state"] == "complete":
        return list(conclusions(msgspec.convert(work["findings"], Findings), context.settings))
    await orders.send(context, core.Skip(keys=[key]))
    return [Check("problem", "probe", work["reason"] or "The budget allows no call now.")]


def conclusions(found: Findings, settings: Settings) -> Iterator[Check]:
    yield from _about_discovery(found)
    yield from _about_depth(found, settings)
    for limit, ours, name in (
        (found.daily_limit, settings.domain_daily_limit, "ARI_DOMAIN_DAILY_LIMIT"),
        (found.per_minute, settings.domain_per_minute, "ARI_DOMAIN_PER_MINUTE"),
    ):
        if limit is not None and limit != ours:
            yield Check(
                "note", "quota", f"Domain allows {limit:,}, not {ours:,}.", f"{name}={limit}"
            )
    if found.failures_count is not None:
        counts = "counts" if found.failures_count else "does not count"
        yield Check("ok", "quota", f"Domain {counts} a failed call. ARI counts every one.")


def _about_discovery(found: Findings) -> Iterator[Check]:
    if found.id_suits_search:
        yield Check("ok", "locator", "It answers, and its ids work in agency search.")
    else:
        why = found.problems.get("locate") or "Its ids do not work in agency search."
        yield Check(
            "note", "locator", why.split(". ")[0].rstrip(".") + ".", "ARI_DOMAIN_LOCATOR=false"
        )
    if misspelt := found.misspelt_gives or found.problems.get("misspelt"):
        yield Check("ok", "locator", f"For a misspelt suburb: {misspelt}.")
    if found.page_size is not None:
        total = "no total" if found.all_agencies is None else f"{found.all_agencies:,} in all"
        yield Check(
            "ok", "search", f"Listing every agency gives {found.page_size} a page, {total}."
        )


def _about_depth(found: Findings, settings: Settings) -> Iterator[Check]:
    if found.access_level:
        yield Check("ok", "agencies", f"Rosters come at the {found.access_level} access level.")
    else:
        why = found.problems.get("agency") or found.problems.get("search") or "none had agents"
        yield Check("problem", "agencies", f"No roster could be read: {why}.")
    if found.sold_details and found.contacts_match:
        yield Check(
            "ok", "listings", "They have sale details, and their contacts match the roster."
        )
    elif "listings" in found.problems or found.sold_details is not None:
        setting = None if settings.depth == "roster" else "ARI_DEPTH=roster"
        yield Check("note", "listings", "They give no sales that can be tied to agents.", setting)
