"""A file gets its public name only once its bytes are on the disk, so a power cut cuts none."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

# To sync a file takes a disk about as long as to write a hundred.
_SYNCED_ONE_BY_ONE = 1000


def sync(paths: Collection[str | Path]) -> None:
    """Files or folders."""
    if len(paths) > _SYNCED_ONE_BY_ONE:
        os.sync()
        return
    for path in paths:
        file = os.open(path, os.O_RDONLY)
        try:
            os.fsync(file)
        finally:
            os.close(file)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives where to write what is to replace the file. One writer at a time may do so."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}")
    try:
        yield draft
        sync([draft])
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
