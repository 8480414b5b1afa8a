"""`ari suburbs import`, and how it is put."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

from ari import output
from ari.importing import import_files
from ari_common.model.places import Suburb
from ari_common.text import counted
from ari_processor.importing.readers import READERS
from ari_processor.importing.request import Request
from ari_processor.importing.staging import Staged
from ari_sources.files.reading import ReadOptions
from ari_sources.suburbs import read_list
from ari_sources.suburbs.lists import Unusable

_UNUSABLE_SHOWN = 10


class Imported(Struct):
    suburbs: int
    added: int
    updated: int
    unchanged: int
    filtered_out: int
    repeats: int
    unusable: list[Unusable]


async def import_list(
    file: Path, encoding: str, choose: Callable[[Sequence[Suburb]], list[Suburb]], as_json: bool
) -> None:
    reader = structs.replace(READERS["suburbs"], read=partial(read_list, choose=choose))
    staged = Staged(reader, Request(kind="suburbs", reading=ReadOptions(encoding=encoding)))
    await import_files(staged, [file])
    tally = staged.report.records["suburb"]
    imported = Imported(
        suburbs=tally.given,
        added=tally.new,
        updated=tally.changed,
        unchanged=tally.same,
        filtered_out=sum(staged.report.left_out.values()),
        repeats=staged.report.repeats,
        unusable=[Unusable(row.line, row.reason) for row in staged.parts[0].bad],
    )
    output.show(imported, as_json, _describe_import)


def _describe_import(imported: Imported) -> None:
    output.say(
        f"{counted(imported.suburbs, 'suburb')}: {imported.added:,} added, "
        f"{imported.updated:,} updated, {imported.unchanged:,} unchanged."
    )
    if imported.filtered_out:
        output.say(f"{imported.filtered_out:,} left out by --state or --limit.")
    if imported.repeats:
        output.say(f"{counted(imported.repeats, 'repeated row')} merged.")
    if imported.unusable:
        output.say(f"{counted(len(imported.unusable), 'row')} could not be used:", "yellow")
    for row in imported.unusable[:_UNUSABLE_SHOWN]:
        output.say(f"  line {row.line}: {row.reason}")
    if len(imported.unusable) > _UNUSABLE_SHOWN:
        output.say("  ... --json lists them all.")
