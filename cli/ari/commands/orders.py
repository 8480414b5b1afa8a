"""Orders to the running system. Each is also a JSON message; see docs/reference/commands.md."""

import re
import shlex
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import click
import msgspec

from ari import orders, output
from ari.catching_up import link_records
from ari.commands import asynchronous, configured, id_type, json_option, tables
from ari.publishing import export_in_passing
from ari.reports import rows
from ari.session import servers, session
from ari_common.clock import system_clock
from ari_common.errors import AriError
from ari_common.model.commands import Command, content, core
from ari_common.model.events.answers import CommandRejected, OverrideAccepted
from ari_common.runtime import broker

reason_option = click.option("--reason", help="Why, for the record.")
kind_argument = click.argument("kind", type=click.Choice(["agent", "agency"]))
id_argument = click.argument("id", type=id_type)

_CHANGE_TEXT = (content.Pin, content.Unpin, content.Approve, content.Reject)
_CHANGE_PAGES = (
    *(core.Correct, core.Merge, core.Split, core.Erase),
    *(core.Hide, core.Unhide, core.Exclude, core.Include, core.Unlist),
    *(core.Undo, core.Believe, core.Disbelieve),
    *_CHANGE_TEXT,
)
_TARGETS = ("suburb", "agency", "agent")
_UNITS = {"m": "minutes", "h": "hours", "d": "days"}


async def give(kind: type[Command], as_json: bool, /, **fields: Any) -> None:
    await give_each(kind, as_json, [fields])


async def give_each(kind: type[Command], as_json: bool, each: list[dict[str, Any]]) -> None:
    await give_all([_command(kind, fields) for fields in each], as_json)


async def give_all(commands: Sequence[Command], as_json: bool) -> None:
    """Sends the commands and prints the answers. An order about a page also updates the export.

    A rejection is raised at the end, so it stops none of the others.
    """
    async with session(configured()) as context:
        reports = [_report(await orders.send(context, command)) for command in commands]
        shown = reports if len(reports) > 1 else reports[0]
        output.show(shown, as_json, lambda _: _describe(reports))
        applied = (c for c, report in zip(commands, reports, strict=True) if report["accepted"])
        if any(type(command) in _CHANGE_PAGES for command in applied):
            await link_records(context)
            await export_in_passing(context, is_order=True)
    if rejected := [report for report in reports if not report["accepted"]]:
        raise AriError("\n".join("\n  ".join([r["message"], *r["candidates"]]) for r in rejected))


def _command(kind: type[Command], fields: dict[str, Any]) -> Command:
    given = {name: value for name, value in fields.items() if value is not None}
    try:
        return msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        raise click.UsageError(str(error)) from None


def _report(answered: orders.Answered) -> dict[str, Any]:
    answer = answered.answer
    report = {"accepted": not isinstance(answer, CommandRejected), "message": answer.message}
    if isinstance(answer, OverrideAccepted):
        report |= {"override": answered.seq, "estimated_calls": answer.estimated_calls}
        report |= {"estimated_finish": answer.estimated_finish}
    if isinstance(answer, CommandRejected):
        report |= {"candidates": answer.candidates}
    return report


def _describe(reports: list[dict[str, Any]]) -> None:
    for report in reports:
        if report["accepted"]:
            number = f"Override {report['override']}. " if "override" in report else ""
            output.say(number + report["message"])


def _once(_ctx: click.Context, _param: click.Parameter, given: tuple[str, ...]) -> str | None:
    if len(set(given)) > 1:
        raise click.BadParameter('It applies to every suburb. Write each as "Richmond VIC 3121".')
    return next(iter(given), None)


def _expiry(_ctx: click.Context, _param: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    if match := re.fullmatch(r"(\d{1,5})([mhd])", text):
        return system_clock() + timedelta(**{_UNITS[match[2]]: int(match[1])})
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise click.BadParameter("Give a span such as 90m, 6h or 2d, or an ISO time.") from None


@click.group(invoke_without_command=True)
@click.option("--suburb", multiple=True, help='Such as Bondi, or "Richmond VIC". Repeatable.')
@click.option("--state", multiple=True, callback=_once, help="The state, if a name is ambiguous.")
@click.option("--postcode", multiple=True, callback=_once, help="The postcode, likewise.")
@click.option("--agency", multiple=True, help="Domain's id, or the full name. Repeatable.")
@click.option("--agent", multiple=True, type=id_type, help="Domain's id. Repeatable.")
@click.option("--priority", type=int, help="Higher goes first among overrides.  [default: 1000]")
@click.option("--expires", "expires_at", callback=_expiry, help="Such as 6h, 2d or an ISO time.")
@reason_option
@click.option("--requester", help="Who asked for it.")
@json_option
@click.pass_context
@asynchronous
async def override(invocation: click.Context, /, as_json: bool, **fields: Any) -> None:
    """Fetch a suburb, agency or agent with the very next call, even if it is complete."""
    if invocation.invoked_subcommand is None:
        targets = {name: values for name in _TARGETS if (values := fields.pop(name))}
        if len(targets) != 1:
            raise click.UsageError("Give exactly one of --suburb, --agency and --agent.")
        [(name, values)] = targets.items()
        each = [fields | {name: value} for value in dict.fromkeys(values)]
        await give_each(core.Override, as_json, each)


@override.command("list")
@json_option
@asynchronous
async def list_overrides(as_json: bool) -> None:
    """List the overrides, newest first."""
    async with tables() as (_, connection):
        overrides = await rows(connection, "overrides")
    columns = [
        "id",
        "target",
        "status",
        "calls",
        "estimated_calls",
        "failures",
        "reason",
        "requester",
    ]
    shown = [override | {"id": str(override["id"])} for override in overrides]
    output.show(overrides, as_json, lambda _: output.records(shown, columns, empty="None yet."))


@override.command()
@click.argument("number", type=click.IntRange(1, 2**63 - 1))
@json_option
@asynchronous
async def cancel(number: int, as_json: bool) -> None:
    """End an override. What it has queued stays, at its ordinary priority."""
    await give(core.Cancel, as_json, override=number)


@click.command()
@click.argument("budget")
@reason_option
@json_option
@asynchronous
async def pause(as_json: bool, **fields: Any) -> None:
    """Issue no more tokens from BUDGET (domain) until it is resumed."""
    await give(core.Pause, as_json, **fields)


@click.command()
@click.argument("budget")
@json_option
@asynchronous
async def resume(as_json: bool, **fields: Any) -> None:
    """Lift any pause of BUDGET (domain), whatever its cause."""
    await give(core.Resume, as_json, **fields)


@click.command()
@kind_argument
@id_argument
@click.argument("changes", nargs=-1, metavar="[FIELD=VALUE]...")
@click.option("--undo", multiple=True, metavar="FIELD", help="Withdraw this field's correction.")
@reason_option
@json_option
@asynchronous
async def correct(
    kind: str,
    id: str,
    changes: tuple[str, ...],
    undo: tuple[str, ...],
    reason: str | None,
    as_json: bool,
) -> None:
    """Set fields, whatever any source says. FIELD= with no value publishes nothing for it."""
    if not (changes or undo) or not all("=" in change for change in changes):
        raise click.UsageError("Give each change as FIELD=VALUE, or use --undo FIELD.")
    fields = dict.fromkeys(undo) | dict(change.split("=", 1) for change in changes)
    await give(core.Correct, as_json, **{kind: id}, fields=fields, reason=reason)


@click.command()
@kind_argument
@id_argument
@reason_option
@json_option
@asynchronous
async def hide(kind: str, id: str, reason: str | None, as_json: bool) -> None:
    """Take a page out of the export, keeping its data. An agency's agents go with it."""
    await give(core.Hide, as_json, **{kind: id}, reason=reason)


@click.command()
@kind_argument
@id_argument
@reason_option
@json_option
@asynchronous
async def unhide(kind: str, id: str, reason: str | None, as_json: bool) -> None:
    """Put a hidden page back."""
    await give(core.Unhide, as_json, **{kind: id}, reason=reason)


@click.command()
@click.argument("kind", type=click.Choice(["agent"]))
@id_argument
@click.confirmation_option(prompt="This cannot be undone. Erase this person?")
@click.option("--reason", help="Why. Only words that can identify nobody are kept.")
@json_option
@asynchronous
async def erase(kind: str, id: str, reason: str | None, as_json: bool) -> None:
    """Remove a person from the log, the tables and every export, and keep them out."""
    await give(core.Erase, as_json, **{kind: id}, reason=reason)


@click.command()
@json_option
@asynchronous
async def env(as_json: bool) -> None:
    """Print the address and credentials that `nats pub` needs: eval "$(ari env)"."""
    settings = configured()
    async with servers(settings) as complete:
        variables, inbox = broker.client_variables(complete), broker.inbox_prefix(complete)
    lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    output.show(variables, as_json, lambda _: click.echo("\n".join(lines)))
    if settings.nats_url is None:
        click.echo("The embedded server is there while ARI runs, as under `ari up`.", err=True)
    elif inbox:
        click.echo(f"To get replies, give `nats` the flag --inbox-prefix {inbox}.", err=True)
