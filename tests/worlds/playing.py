"""Plays a world through ARI's own commands, in this process, and scores each week."""

import importlib
import io
import json
from collections.abc import AsyncIterator, Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from unittest.mock import AsyncMock, patch

import click

from ari.main import ari
from ari_common.errors import AriError
from tests.support.rig import Rig
from tests.worlds.scoring import Finding, Score, page_with_mobile, score
from tests.worlds.story import LAST_DAY, File, Order, Week

_ORDERS = {
    "erase": ("erase", "--yes"),
    "hide": ("hide",),
    "blank": ("correct", "mobile="),
}


@dataclass(frozen=True)
class Played:
    score: Score
    review: list  # As `ari duplicates --json` gives it.
    mishaps: list[Finding]  # Rows skipped, commands refused, and orders that found no page.


def world(name: str):
    """The `weeks` of the module with that name."""
    return importlib.import_module(f"tests.worlds.{name}").weeks


async def play(rig: Rig, weeks: Iterable[Week]) -> AsyncIterator[Played]:
    # An email is one more mark of whose page it is, and one more thing that can leak.
    rig.set(sales_until=LAST_DAY, export_max_loss=1, export_emails="true")
    for week in weeks:
        mishaps = []
        for file in week.files:
            mishaps += await _load(rig, file)
        await _run(rig, "export")
        for order in week.orders:
            mishaps += await _give(rig, order, week)
        review = await _run(rig, "duplicates")
        yield Played(score(week, rig.files(), len(review)), review, mishaps)


async def _load(rig: Rig, file: File) -> list[Finding]:
    path = rig.folder / file.name
    path.write_text(file.text, encoding="utf-8")
    try:
        # Only the week's last export is scored, so the imports make none.
        with patch("ari.publishing.export", AsyncMock()):
            report = await _run(rig, "import", file.kind, str(path), *file.flags)
    except AriError as error:
        return [Finding("file refused", f"{file.name}: {error}")]
    return [Finding("row skipped", f"{file.name}: {row}") for row in report["skipped"]["first"]]


async def _give(rig: Rig, order: Order, week: Week) -> list[Finding]:
    person = week.people[order.person]
    about = f"{order.verb} {person.name} (person {order.person})"
    if not (page := page_with_mobile(person, rig.files())):
        return [Finding("order found no page", about)]
    verb, *rest = _ORDERS[order.verb]
    try:
        await _run(rig, verb, "agent", page["id"], *rest)
    except AriError as error:
        return [Finding("order refused", f"{about}: {error}")]
    return []


@cache
def _command(name: str) -> click.Command:
    return ari.get_command(click.Context(ari), name)


async def _run(rig: Rig, name: str, *args: str):
    """`ari NAME ARGS --json`, without the second that a new process takes to start."""
    command = _command(name)
    if isinstance(command, click.Group):
        command, args = command.commands[args[0]], args[1:]
    with (
        patch("ari.commands.load_settings", rig.settings),
        patch("ari.commands.configure_logging"),
        command.make_context(name, [*args, "--json"]) as parsed,
        redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)) as printed,
    ):
        # The callback would start an event loop of its own.
        await command.callback.__wrapped__(**parsed.params)
    return json.loads(printed.buffer.getvalue())
