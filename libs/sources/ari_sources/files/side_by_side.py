"""Many files, read by several processes at once. Run as a module, it is one of them.

Not multiprocessing, whose workers outlive a parent that is killed. These end with their pipe.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import structs

from ari_common.errors import AriError
from ari_sources.files.reading import Reading, ReadOptions

Read = Callable[[Path, ReadOptions], Reading]

# -P keeps a stray csv.py in the current folder from being imported.
_READER = (sys.executable, "-P", "-m", __name__)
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
    with ExitStack() as stack:
        shares = ((read, paths[n::count], options) for n in range(count))
        outputs = [stack.enter_context(_reader(share)) for share in shares]
        yield partial(_received, (outputs[n % count] for n in range(len(paths))))


def _bytes_in(paths: Sequence[Path]) -> int:
    """A file that has gone is for its reader to explain."""
    with suppress(OSError):
        return sum(path.stat().st_size for path in paths)
    return 0


@contextmanager
def _reader(share: object) -> Iterator[IO[bytes]]:
    pipe = subprocess.PIPE
    # In a group of its own, so that Ctrl-C reaches only the command.
    with subprocess.Popen(_READER, stdin=pipe, stdout=pipe, process_group=0) as process:
        assert process.stdin
        assert process.stdout
        try:
            pickle.dump(share, process.stdin)
            process.stdin.close()
            yield process.stdout
        finally:
            process.kill()


def _received(outputs: Iterator[IO[bytes]], path: Path, _: ReadOptions) -> Reading:
    try:
        answer: Reading | AriError = pickle.load(next(outputs))
    except (EOFError, pickle.UnpicklingError):
        # No fault of the file's, so it must not be remembered as refused.
        raise ChildProcessError(
            f"the reader of {path} has stopped, perhaps for want of memory. Try again."
        ) from None
    if isinstance(answer, AriError):
        raise answer
    return answer


def _answer(read: Read, path: Path, options: ReadOptions) -> Reading | AriError:
    try:
        reading = read(path, options)
        return structs.replace(reading, rows=iter(list(reading.rows)))
    except AriError as error:
        return error


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    gc.set_threshold(50_000)
    try:
        read, paths, options = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):  # The command was killed.
        return
    for path in paths:
        sys.stdout.buffer.write(pickle.dumps(_answer(read, path, options)))
        sys.stdout.flush()


if __name__ == "__main__":
    main()
