"""The CSV behind "Download results", fresh from a portal or saved by a person."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from ari_common import tabular
from ari_common.errors import AriError
from ari_common.permits.records import Permit
from ari_permits.portals.errors import UnknownPage
from ari_permits.portals.values import DATES, LABELS, distinct, label_key, read_date, read_permit

_QUOTED = r'"(?:[^"]++|"")*+"'
_AS_THE_PORTAL_WRITES = re.compile(rf"\ufeff?(?:(?:{_QUOTED})?,[\r\n]*+)++")


def read_export(path: Path, encoding: str = "utf-8-sig") -> tuple[Permit, ...]:
    """The distinct records of a saved file, as hits. An `AriError` says what is wrong with it."""
    text = _peek(path, encoding)
    if _AS_THE_PORTAL_WRITES.fullmatch(text) and "\ufffd" not in text:
        with suppress(AriError):  # Read again below, for a message with the file's name and line.
            return distinct(export_rows(text))
    return distinct(_rows(path, text, encoding))


def export_rows(text: str) -> list[Permit]:
    """Every row of a portal's reply, repeats included."""
    # The table reader takes a description with line breaks and many commas for a stray quote.
    # The portal leaves none astray, so its line breaks can go first.
    if _AS_THE_PORTAL_WRITES.fullmatch(text):
        text = re.sub(_QUOTED, lambda cell: " ".join(cell[0].splitlines()), text)
    with NamedTemporaryFile(suffix=".csv") as file:
        file.write(text.encode(errors="replace"))
        file.flush()
        return list(_rows(Path(file.name), text, "utf-8-sig"))


def _peek(path: Path, encoding: str) -> str:
    """Empty if the file cannot be read whole, which the table reader will explain."""
    with suppress(OSError, LookupError):
        if path.is_file() and path.stat().st_size <= tabular.MAX_BYTES:
            return path.read_text(encoding, errors="replace")
    return ""


def _rows(path: Path, text: str, encoding: str) -> Iterator[Permit]:
    columns = {names[0]: names for names in LABELS.values()} | _other_columns(text)
    for row in tabular.read_rows(path, columns, [LABELS["number"][0]], encoding):
        try:
            yield _permit(row)
        except (ValueError, UnknownPage) as error:
            raise AriError(f"{path}, line {row.line}: {error}.") from None


def _permit(row: tabular.Row) -> Permit:
    if row.overflows:
        raise ValueError("there are more values than columns. Quote any value that has a comma")
    for part in DATES:
        if (written := row[LABELS[part][0]]) and not read_date(written):
            raise ValueError(f"{written!r} is not a date. Write it as MM/DD/YYYY or YYYY-MM-DD")
    shown = [(label, value) for label, found in row.cells.items() for value in found if value]
    if len(shown) == 1 and not re.fullmatch(r"\S*\d\S*", shown[0][1]):
        raise ValueError(f"{shown[0][1][:40]!r} is not a record. Remove the line")
    return read_permit(shown)


def _other_columns(text: str) -> dict[str, tuple[str, ...]]:
    """The agency's own columns, since the table reader gives only those that it is told of."""
    known = {label_key(name) for names in LABELS.values() for name in names}
    numbers = {label_key(name) for name in LABELS["number"]}
    for line in text[:100_000].splitlines()[: tabular.MAX_HEADER_LINE]:
        names = [name.strip('" \ufeff') for name in re.split(r"[,;\t|]", line)]
        keys = Counter(map(label_key, names))
        if numbers & set(keys):
            others = {key for key, count in keys.items() if key and count == 1} - known
            return {name: (name,) for name in names if label_key(name) in others}
    return {}
