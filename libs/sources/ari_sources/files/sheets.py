"""The visible sheets of a workbook, parsed by another process under limits of memory and time.

A few bytes can ask for any amount of either, in more ways than could be checked one by one. And
calamine cannot be interrupted, and aborts its process when it is denied memory.
"""

import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

from ari_common.errors import AriError
from ari_sources.files import limits
from ari_sources.files.header import Record, Source

TOO_LARGE = (
    "is too large once unpacked. "
    "Delete any cells far outside its table, or save the sheet as CSV UTF-8."
)

# -P keeps a stray csv.py in the current folder from being imported.
_PARSER = (sys.executable, "-P", "-m", "ari_sources.files.sheet_parser")
_LOOK_EVERY_SECONDS = 0.02
_ENDED_FOR_SIZE = {-signal.SIGKILL, -signal.SIGABRT, -signal.SIGXCPU}


class Sheet(msgspec.Struct, frozen=True):
    """Its rows are kept packed, in a sixth of the memory that they would take as strings."""

    title: str
    batches: list[bytes]

    def records(self) -> Iterator[Record]:
        """Without blank rows, or the blanks that end a row."""
        for batch in self.batches:
            yield from msgspec.msgpack.decode(batch, type=list[Record])


def read_sheets(source: Source, path: Path) -> list[Sheet]:
    megabytes = path.stat().st_size / 10**6
    seconds = limits.WORKBOOK_SECONDS + limits.WORKBOOK_SECONDS_A_MEGABYTE * megabytes
    pipe = subprocess.PIPE
    with subprocess.Popen([*_PARSER, path], stdout=pipe, stderr=pipe) as parser:
        try:
            output, errors = _watched(parser, seconds)
        finally:
            parser.kill()
    if parser.returncode in _ENDED_FOR_SIZE:
        raise AriError(f"{source} {TOO_LARGE}")
    if parser.returncode:
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise AriError(f"Cannot read {source}: its parser stopped ({cause or parser.returncode}).")
    answer: list[Sheet] | str = msgspec.msgpack.decode(output, type=list[Sheet] | str)
    if isinstance(answer, str):
        raise AriError(f"{source} {answer}")
    return answer


def _watched(parser: subprocess.Popen[bytes], seconds: float) -> tuple[bytes, bytes]:
    """Not setrlimit, whose limits on memory macOS ignores."""
    while True:
        with suppress(subprocess.TimeoutExpired):
            return parser.communicate(timeout=_LOOK_EVERY_SECONDS)
        with suppress(psutil.Error):  # It has just ended.
            process = psutil.Process(parser.pid)
            is_slow = process.cpu_times().user > seconds
            if is_slow or process.memory_info().rss > limits.MAX_WORKBOOK_MEMORY:
                parser.kill()
