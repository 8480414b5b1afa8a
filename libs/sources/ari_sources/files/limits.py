"""How large a file may be. Each limit is checked before any row is given out."""

from pathlib import Path

from ari_common.errors import AriError

MAX_ROWS = 2_000_000
MAX_BYTES = 1_000_000_000
MAX_LINE_LENGTH = 1_000_000
MAX_HEADER_LINE = 100

MAX_HELD_BYTES = 50_000_000
"""For a file whose text, or whose rows, are all held in memory."""

# openpyxl keeps a little of every row, and the whole of every part that is not a sheet.
MAX_WORKBOOK_ROWS = 200_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_UNPACKED_PART_BYTES = 30_000_000


def check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise AriError(f"{path} is larger than {limit // 10**6:,} MB. Split it into parts.")
