from contextlib import closing
from types import SimpleNamespace

from ari_permits.files.staging import Staged


def read_file(path, encoding="utf-8-sig", **columns):
    """What an import would store and say."""
    with closing(Staged()) as staged:
        staged.read(path, columns, encoding)
        return SimpleNamespace(
            permits=list(staged.permits()),
            rows=staged.rows,
            file=staged.file,
            skipped=staged.skipped.first,
            notes=staged.notes.first,
        )
