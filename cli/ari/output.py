"""Printing, for people and as JSON. Outside text is never read as markup."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import TypeVar

import click
import msgspec
from rich.console import Console
from rich.table import Table

T = TypeVar("T")

_UNWRAPPED = 200


def console() -> Console:
    terminal = Console(markup=False, highlight=False, emoji=False)
    if not terminal.is_terminal:
        terminal.width = _UNWRAPPED
    return terminal


def say(line: str = "", style: str | None = None) -> None:
    """Plain lines go straight out, since a long report has half a million."""
    if style and sys.stdout.isatty():
        console().print(line, style=style, soft_wrap=True)
    else:
        print(line, flush=True)


def show(report: T, as_json: bool, for_people: Callable[[T], None]) -> None:
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(report, enc_hook=str)))
    else:
        for_people(report)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str = "") -> None:
    if not (rows := list(rows)):
        say(empty)
        return
    grid = Table(box=None, pad_edge=False, header_style="bold")
    for heading, column in zip(headings, zip(*rows, strict=True), strict=True):
        numeric = all(isinstance(cell, int | float | None) for cell in column)
        grid.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        grid.add_row(*map(cell_text, row))
    console().print(grid)


def records(
    found: Iterable[Mapping[str, object]], columns: Sequence[str], *, empty: str = ""
) -> None:
    headings = [column.removesuffix("_at").replace("_", " ").capitalize() for column in columns]
    table(headings, ([record[column] for column in columns] for record in found), empty=empty)


def cell_text(value: object) -> str:
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.3f}"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M} UTC"
    return str(value)
