"""What the subcommands share."""

import asyncio
import functools
import signal
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, ParamSpec

import click
import uvloop

from ari.catching_up import catch_up
from ari.session import session
from ari_common.errors import AriError
from ari_common.model import ids
from ari_common.runtime.database import Connection
from ari_common.runtime.service import SERVER_ERRORS, Context, explained
from ari_common.runtime.settings import Settings
from ari_common.runtime.settings.loading import load_settings, misspelt_variables
from ari_common.runtime.telemetry import configure_logging

P = ParamSpec("P")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)


def _id(text: str) -> str:
    id = str(ids.domain_number(text) or text)
    if not ids.is_id(id):
        raise ValueError(f"{text} is not an id. `ari find` shows ids.")
    return id


id_type = click.types.FuncParamType(_id)


def asynchronous(command: Callable[P, Coroutine[Any, Any, None]]) -> Callable[P, None]:
    @functools.wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            uvloop.run(command(*args, **kwargs))
        except BrokenPipeError:
            raise
        except SERVER_ERRORS as error:
            raise AriError(explained(error)) from None

    return run


def configured(log_level: str = "error") -> Settings:
    settings = load_settings()
    configure_logging(settings.log_level or log_level)
    for name, meant in misspelt_variables().items():
        click.echo(f"Warning: {name} is not a setting. Did you mean {meant}?", err=True)
    return settings


@asynccontextmanager
async def tables() -> AsyncIterator[tuple[Context, Connection]]:
    """For a report: a snapshot that holds all that is in the log."""
    async with session(configured()) as context:
        await catch_up(context)
        async with context.database.snapshot() as connection:
            yield context, connection


def stop_on_signal() -> asyncio.Event:
    """The first SIGTERM or Ctrl-C asks for a clean stop. A second one is left to kill us."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def ask_to_stop() -> None:
        click.echo("Stopping after the calls in flight.", err=True)
        stop.set()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)

    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, ask_to_stop)
    return stop


def _columns(_ctx: click.Context, _param: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    if not all("=" in choice for choice in given):
        raise click.BadParameter("Give it as FIELD=HEADER, such as address=Location.")
    return dict(choice.split("=", 1) for choice in given)


column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_columns,
    metavar="FIELD=HEADER",
    help="The column that holds a field.",
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show how it is read, and store nothing."
)
