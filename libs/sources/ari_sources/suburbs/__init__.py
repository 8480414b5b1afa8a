"""Lists of suburbs."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ari_common.errors import AriError
from ari_common.model.places import Suburb
from ari_sources.files.reading import TABLES, BadRow, FileReader, Reading, ReadOptions, SuburbList
from ari_sources.suburbs.lists import read_suburbs


def read_list(
    path: Path, options: ReadOptions, choose: Callable[[Sequence[Suburb]], list[Suburb]] = list
) -> Reading:
    """Here `state` is the only one to take, since every row must have its own."""
    file = read_suburbs(path, options.encoding)
    if not (chosen := choose([s for s in file.suburbs if options.state in (None, s.state)])):
        raise AriError(f"{path} has no suburb in {options.state or 'those states'}.")
    bad = (BadRow(row.line, row.reason) for row in file.unusable)
    return Reading(iter([*bad, SuburbList(chosen, file.repeats, len(file.suburbs) - len(chosen))]))


READERS: dict[str, FileReader] = {
    "suburbs": FileReader(
        summary="Suburbs to harvest.",
        read=read_list,
        lists=("suburb",),
        source="suburb list",
        suffixes=TABLES,
        is_of_directory=False,
    ),
}
