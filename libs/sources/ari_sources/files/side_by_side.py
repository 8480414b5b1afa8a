"""Many files, read by several processes at once."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from msgspec import structs

from ari_common.errors import AriError
from ari_common.processes import side_by_side
from ari_sources.files.reading import Reading, ReadOptions

Read = Callable[[Path, ReadOptions], Reading]

_MOST_PROCESSES = 4
# Less is read sooner than a process starts.
_BYTES_A_PROCESS = 5_000_000


@contextmanager
def read_ahead(read: Read, paths: Sequence[Path], options: ReadOptions) -> Iterator[Read]:
    """Gives what stands in for `read`, which must be asked for each of these paths in turn."""
    count = min(_bytes_in(paths) // _BYTES_A_PROCESS, len(paths), os.cpu_count() or 1)
    if (count := min(count, _MOST_PROCESSES)) < 2:
        yield read
        return
    tasks = (partial(_read_whole, read, path, options) for path in paths)
    with closing(side_by_side(tasks, count)) as answers:
        yield partial(_received, answers)


def _bytes_in(paths: Sequence[Path]) -> int:
    """A file that has gone is for its reader to explain."""
    with suppress(OSError):
        return sum(path.stat().st_size for path in paths)
    return 0


def _read_whole(read: Read, path: Path, options: ReadOptions) -> Reading | str:
    """Or why it is refused, which must not stop the reading of the others."""
    try:
        reading = read(path, options)
        return structs.replace(reading, rows=iter(list(reading.rows)))
    except AriError as error:
        return str(error)


def _received(answers: Iterator[Reading | str], _path: Path, _options: ReadOptions) -> Reading:
    if isinstance(answer := next(answers), str):
        raise AriError(answer)
    return answer
