"""The CSV behind "Download results", fresh from a portal or saved by a person."""

import re
from collections.abc import Iterator
from pathlib import Path

from ari_common import tabular
from ari_common.errors import AriError
from ari_common.model.permits.records import Permit
from ari_permits.portals.errors import UnknownPage
from ari_permits.portals.values import DATES, LABELS, distinct, read_date, read_permit

_COLUMNS = {names[0]: names for names in LABELS.values()}


def read_export(path: Path, encoding: str = "utf-8-sig") -> tuple[Permit, ...]:
    """The distinct records of a saved file, as hits. An `AriError` says what is wrong with it."""
    return distinct(_rows(tabular.read_text(path, encoding), path))


def export_rows(text: str) -> list[Permit]:
    """Every row of a portal's reply, repeats included."""
    return list(_rows(text, "The export"))


def _rows(text: str, source: tabular.Source) -> Iterator[Permit]:
    for row in tabular.rows_in(text, source, _COLUMNS, [LABELS["number"][0]], prose=True):
        try:
            yield _permit(row)
        except (ValueError, UnknownPage) as error:
            raise AriError(f"{source}, line {row.line}: {error}.") from None


def _permit(row: tabular.Row) -> Permit:
    if row.overflows:
        raise ValueError("there are more values than columns. Quote any value that has a comma")
    for part in DATES:
        if (written := row[LABELS[part][0]]) and not read_date(written):
            raise ValueError(f"{written!r} is not a date. Write it as MM/DD/YYYY or YYYY-MM-DD")
    shown = [(label, value) for label, found in row.cells.items() for value in found if value]
    shown += [(label, value) for label, value in row.others.items() if value]
    if len(shown) == 1 and not re.fullmatch(r"\S*\d\S*", shown[0][1]):
        raise ValueError(f"{shown[0][1][:40]!r} is not a record. Remove the line")
    return read_permit(shown)
