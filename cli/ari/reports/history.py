"""How the lists of imports and of sources are put."""

from msgspec import structs

from ari import output
from ari_common.text import counted
from ari_processor.importing.history import File, Import
from ari_processor.sources import Source

_FILES_SHOWN = 5


def describe_imports(imports: list[Import]) -> None:
    for one in imports:
        undone = f", undone {output.cell_text(one.undone_at)}" if one.undone_at else ""
        output.say(
            f"{one.id}  {output.cell_text(one.at)}  {one.kind}, {one.source}{undone}", "bold"
        )
        for kind, tally in one.records.items():
            counts = (f"{n:,} {how}" for how, n in structs.asdict(tally).items() if n)
            output.say(f"  {kind.capitalize():8} {', '.join(counts) or 'none'}")
        files = sorted(one.files, key=lambda file: not (file.refusal or file.skipped))
        for file in files[:_FILES_SHOWN]:
            _describe_file(file)
        if len(files) > _FILES_SHOWN:
            output.say(f"  ... --json lists all {len(files):,} files.")
    if not imports:
        output.say("There is none yet. `ari import` reads your own files.")


def _describe_file(file: File) -> None:
    if file.refusal:
        output.say(f"  Passed over: {file.refusal}", "yellow")
        return
    counts = counted(file.rows, "row"), f"{file.skipped:,} skipped", counted(file.notes, "note")
    output.say(f"  {file.path}: {', '.join(counts)}")
    for problem in file.problems:
        output.say(f"    {problem}", "yellow")


def describe_sources(sources: list[Source]) -> None:
    output.table(
        ["Source", "Agencies", "Agents", "Listings", "Last changed", "Credit"],
        (
            [s.name, s.agencies, s.agents, s.listings, s.updated_at, s.credit and s.credit.text]
            for s in sources
        ),
        empty="There is none yet. `ari import` reads your own files.",
    )
