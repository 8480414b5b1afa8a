"""Plays a world through `[[imports]]` and ARI's commands, in this process, and scores each week."""

import importlib
import io
import json
from collections.abc import AsyncIterator, Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch
from zlib import crc32

import click

from ari.main import ari
from ari_common.errors import AriError
from ari_common.runtime.settings.imports import Watch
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
    inbox = Inbox(rig)
    for week in weeks:
        mishaps = await inbox.take(week.files)
        for order in week.orders:
            mishaps += await _give(rig, order, week)
        review = await _run(rig, "duplicates")
        yield Played(score(week, rig.files(), len(review)), review, mishaps)


class Inbox:
    """A watched folder for each way of reading files, with an entry of `[[imports]]` for each."""

    def __init__(self, rig: Rig) -> None:
        self._rig, self._entries = rig, []
        self._folder = Path(mkdtemp(dir=rig.folder))
        self._numbers = count(1)

    async def take(self, files: Iterable[File]) -> list[Finding]:
        """Drops them in, and does what `ari run` does. A feed's offices are named as they come."""
        for file in files:
            self._drop(file)
        run = await self._rig.run(imports=json.dumps(self._entries), import_quiet_seconds=0)
        assert not run.problem, run.problem
        refused = await self._rig.query("select refusal from latest_files where refusal <> ''")
        skipped = (row for one in run.imports for file in one.files for row in file.problems)
        return [
            *(Finding("file refused", row["refusal"]) for row in refused),
            *(Finding("row skipped", row) for row in skipped),
        ]

    def _drop(self, file: File) -> None:
        path = Path(self._entry_for(file)["path"], f"{next(self._numbers)}-{file.name}")
        path.write_text(file.text, encoding="utf-8")

    def _entry_for(self, file: File) -> dict:
        """It goes last, so that files are taken in the order in which they came."""
        command = _command("import").commands[file.kind]
        with command.make_context(file.kind, [*file.flags]) as parsed:
            given = {k: v for k, v in parsed.params.items() if v and k in Watch.__struct_fields__}
        agencies = given.pop("agencies", {})
        folder = self._folder / f"{file.kind}-{crc32(json.dumps(given, sort_keys=True).encode())}"
        folder.mkdir(exist_ok=True)
        new = given | {"kind": file.kind, "path": str(folder), "agencies": {}}
        entry = next((each for each in self._entries if each["path"] == str(folder)), new)
        entry["agencies"] |= agencies
        self._entries = [*(each for each in self._entries if each is not entry), entry]
        return entry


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
    with (
        patch("ari.commands.load_settings", rig.settings),
        patch("ari.commands.configure_logging"),
        command.make_context(name, [*args, "--json"]) as parsed,
        redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)) as printed,
    ):
        # The callback would start an event loop of its own.
        await command.callback.__wrapped__(**parsed.params)
    return json.loads(printed.buffer.getvalue())
