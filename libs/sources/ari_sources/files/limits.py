"""How large a file may be. Each limit is checked before any row is given out."""

from pathlib import Path

from ari_common.errors import AriError

MAX_ROWS = 2_000_000
MAX_BYTES = 1_000_000_000
MAX_LINE_LENGTH = 1_000_000
MAX_HEADER_LINE = 100

MAX_HELD_BYTES = 50_000_000
"""For a file whose text, or whose rows, are all held in memory."""

# For the process that parses a workbook. Its seconds are of CPU, so a busy machine refuses no more.
MAX_WORKBOOK_MEMORY = 800_000_000
WORKBOOK_SECONDS = 5
WORKBOOK_SECONDS_A_MEGABYTE = 5


def check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise AriError(f"{path} is larger than {limit // 10**6:,} MB. Split it into parts.")
