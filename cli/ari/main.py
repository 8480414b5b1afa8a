"""The `ari` command. A subcommand's code is imported only when it is used, so help is instant."""

import gc
import importlib
import os
import sys
from contextlib import suppress
from io import TextIOWrapper
from keyword import iskeyword
from types import ModuleType
from typing import NoReturn

import click

from ari.exhaustion import exhaustion
from ari_common.errors import AriError

# Heading, then each command with its module under ari.commands and its line of help.
COMMANDS = {
    "Run": {
        "demo": ("demo", "Try the whole pipeline on invented data. Needs no key."),
        "run": ("running", "Harvest what today's budget allows, export, and exit."),
        "up": ("running", "Harvest and export day after day."),
        "serve": ("running", "Run one service."),
        "sandbox": ("sandbox", "Serve stand-ins for Domain's API and a model."),
    },
    "Look": {
        "status": ("reports", "Show the budget, the work and what is published."),
        "plan": ("reports", "Estimate the calls and days that are left."),
        "runs": ("reports", "List the runs, and where each stopped."),
        "find": ("reports", "Find an agent or agency by name, email or page URL."),
        "explain": ("reports", "Show where each field of a page came from."),
        "edits": ("reports", "List corrections, hides, erasures and sales left out."),
        "review": ("review", "List all that waits for you, and settle it."),
        "duplicates": ("linking", "List the records that may be one."),
        "report": ("report", "Report on the last day or week, and send it."),
        "doctor": ("doctor", "Check the settings, the servers and the key."),
    },
    "Steer": {
        "override": ("orders", "Fetch a suburb, agency or agent next."),
        "work": ("work", "List, show, retry or skip work."),
        "pause": ("orders", "Stop spending a budget."),
        "resume": ("orders", "Start spending it again."),
        "correct": ("orders", "Correct fields of an agent or agency."),
        "hide": ("orders", "Take a page out of the export."),
        "unhide": ("orders", "Put it back."),
        "erase": ("orders", "Remove a person for good."),
        "sales": ("sales", "Find a sale, leave it out or put it back."),
        "merge": ("linking", "Make one page of two."),
        "split": ("linking", "Part records that are not one."),
        "env": ("orders", "Print what `nats pub` needs to send commands."),
    },
    "Publish": {
        "export": ("export", "Write the directory's JSON files."),
        "dump": ("export", "Write the directory as SQLite or CSV."),
        "site": ("site", "Build a static site from the export."),
        "content": ("content", "Report on, review, regenerate or pin page text."),
        "traffic": ("content", "Import page traffic from Search Console."),
    },
    "Permits": {
        "permits": ("permits", "Harvest building permits from county portals."),
    },
    "Data": {
        "import": ("importing", "Read spreadsheets, listing feeds or open data."),
        "imports": ("history", "List the imports, or undo one."),
        "sources": ("history", "List the sources, or remove one."),
        "suburbs": ("data", "Import, list or remove suburbs."),
        "seed": ("importing", "Load curated agencies and agents."),
        "rebuild": ("data", "Replay the log into new Postgres tables."),
        "backup": ("backups", "Save the log and the object store to a file."),
        "restore": ("backups", "Replace them from such a file."),
        "purge": ("backups", "Remove all of Domain's data."),
    },
}
_MODULES = {name: module for group in COMMANDS.values() for name, (module, _) in group.items()}


def _import_quickly(name: str) -> ModuleType:
    """Nothing that an import makes is garbage, so the collector need not look at it, ever."""
    gc.disable()
    module = importlib.import_module(name)
    gc.freeze()
    gc.enable()
    return module


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = _import_quickly(f"ari.commands.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name + "_" * iskeyword(cmd_name))
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, group in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:8}", line) for name, (_, line) in group.items()])


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ari")
def ari() -> None:
    """Build a directory of Australian real-estate agents from your own files and Domain's API."""


def _require_text(arguments: list[str]) -> None:
    """Python passes a stray byte on as a lone surrogate, which no server or file would take."""
    for argument in arguments:
        try:
            argument.encode()
        except UnicodeEncodeError:
            shown = os.fsencode(argument)[:60]
            raise AriError(f"The argument {repr(shown)[1:]} is not UTF-8 text.") from None


def _fail(problem: object) -> NoReturn:
    try:
        print(end="", flush=True)
    except OSError:
        # Or Python would try again as it exits, and print that error too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    with suppress(OSError):
        click.echo(f"Error: {problem}", err=True)
    sys.exit(1)


def main() -> None:
    # Polars would keep what it frees for over a second, which in a large export is 200 MB.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:50,muzzy_decay_ms:0")
    if isinstance(sys.stdout, TextIOWrapper):
        # cron's locale may be unable to spell a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    # A batch of events is many objects and few cycles, and the default looks at each many times.
    gc.set_threshold(50_000)
    # A thread that computes would keep the servers waiting 5 ms for each message.
    sys.setswitchinterval(0.0005)
    try:
        _require_text(sys.argv[1:])
        ari(prog_name="ari")
    except AriError as error:
        _fail(error)
    except Exception as error:
        if problem := exhaustion(error):
            _fail(problem)
        raise
