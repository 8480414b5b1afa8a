from types import SimpleNamespace

from ari_sources.files.reading import BadRow, PermitRows, ReadOptions
from ari_sources.permits.reader import read_permits


def read_file(path, encoding="utf-8-sig", **columns):
    """What an import would store and say."""
    reading = read_permits(path, ReadOptions(columns=columns, encoding=encoding))
    rows = list(reading.rows)
    batches = [row for row in rows if isinstance(row, PermitRows)]
    skipped = [f"line {row.line}: {row.reason}" for row in rows if isinstance(row, BadRow)]
    return SimpleNamespace(
        permits=[permit for batch in batches for permit in batch.permits],
        rows=sum(batch.rows for batch in batches) + len(skipped),
        file=reading,
        skipped=skipped,
        notes=[note for batch in batches for note in batch.notes],
    )
