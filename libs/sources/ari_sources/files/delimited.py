"""Records from text with commas, semicolons, tabs or bars between its cells."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from ari_common.errors import AriError
from ari_sources.files import limits
from ari_sources.files.header import Header, Layout, Record, Source, as_header, checked, likeliest

Lines = Callable[[], Iterator[str]]
"""Starts again from the top at each call."""

INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m"  # Terminal colours, which would otherwise leave "[32m" behind.
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]"
)
_DELIMITERS = ",;\t|"
_LINES_AT_A_TIME = 100
_PLAIN = b"\t\n" + bytes(range(ord(" "), ord("~") + 1))


def read_text(path: Path, encoding: str) -> str:
    with _explained(path, encoding), path.open("rb") as file:
        data = file.read(limits.MAX_HELD_BYTES + 1)
        limits.check_size(path, len(data), limits.MAX_HELD_BYTES)
        return data.decode(encoding)


def text_lines(text: str) -> Lines:
    return lambda: _visible(io.StringIO(text, newline=None))


def file_lines(path: Path, encoding: str) -> Lines:
    if not path.is_file():  # A pipe can be read only once.
        return text_lines(read_text(path, encoding))

    def lines() -> Iterator[str]:
        with _explained(path, encoding), path.open(encoding=encoding) as file:
            yield from _visible(file)

    with _explained(path, encoding), path.open(encoding=encoding) as file:
        _check_lines(path, file)
    return lines


def find_header(source: Source, lines: Lines, layout: Layout) -> Header:
    top = list(islice(lines(), limits.MAX_HEADER_LINE))
    return checked(source, likeliest(_possible_headers(top, layout)), layout)


def records(source: Source, lines: Lines, header: Header, prose: bool) -> Iterator[Record]:
    delimiter, above = header.delimiter, header.last_line
    # A strict reader notices broken quotes, but would also refuse padding after a sound one.
    padding = re.compile(rf'" +(?=[{delimiter}]|$)')
    body = _mended(lines(), lambda text: '" ' in text, partial(padding.sub, '"'))
    reader = csv.reader(
        islice(body, above, None), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    gaps = len(header.names) - 1
    is_spaced = next(islice(lines(), above - 1, None), "").count(f"{delimiter} ") >= gaps
    line = above + 1
    try:
        for cells in reader:
            last = above + reader.line_num
            if last > line and not prose and holds_rows(cells, header, is_spaced):
                raise csv.Error("one cell holds several rows")
            yield line, cells
            line = last + 1
    except csv.Error as error:
        raise AriError(
            f"{source}, line {line}: a quotation mark seems to be out of place ({error}). "
            "Close it or remove it."
        ) from error


def holds_rows(cells: list[str], header: Header, is_spaced: bool = False) -> bool:
    """Two stray quotes make valid CSV, with the rows between them inside one cell.

    In a sentence a space follows each comma. That tells a long biography from swallowed rows,
    unless the file puts a space after its delimiters too.
    """
    if "\n" not in "".join(cells):
        return False
    mark = header.delimiter
    texts = (cell if is_spaced else cell.replace(f"{mark} ", "") for cell in cells if "\n" in cell)
    return any(text.count(mark) >= len(header.names) - 1 for text in texts)


def _possible_headers(top: list[str], layout: Layout) -> Iterator[Header]:
    for start in range(len(top)):
        for delimiter in _DELIMITERS:
            reader = csv.reader(top[start:], delimiter=delimiter, skipinitialspace=True)
            with suppress(csv.Error):
                cells = next(reader)
                yield as_header(layout, start + reader.line_num, cells, delimiter)


def _visible(file: TextIO) -> Iterator[str]:
    def is_odd(text: str) -> bool:
        return not text.encode(errors="replace").translate(None, _PLAIN).decode().isprintable()

    return _mended(file, is_odd, partial(INVISIBLE.sub, ""))


def _mended(
    lines: Iterator[str], may_need: Callable[[str], bool], mend: Callable[[str], str]
) -> Iterator[str]:
    """Few lines need it, and to find that out for many at once is quick."""
    blocks = iter(lambda: list(islice(lines, _LINES_AT_A_TIME)), [])
    return chain.from_iterable(map(mend, x) if may_need("".join(x)) else x for x in blocks)


def _check_lines(path: Path, file: TextIO) -> None:
    most = limits.MAX_ROWS + limits.MAX_HEADER_LINE
    lengths = map(len, iter(partial(file.readline, limits.MAX_LINE_LENGTH + 1), ""))
    count = 0
    while some := list(islice(lengths, _LINES_AT_A_TIME)):
        count += len(some) - some.count(len("\n"))
        if max(some) > limits.MAX_LINE_LENGTH:
            raise AriError(
                f"{path} has a line of over {limits.MAX_LINE_LENGTH:,} characters. "
                "Save it as CSV, with one row to a line."
            )
        if count > most:
            raise AriError(f"{path} has more than {limits.MAX_ROWS:,} lines. Split it into parts.")


@contextmanager
def _explained(path: Path, encoding: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AriError(f"Cannot read {path}: {error.strerror}.") from error
    except LookupError as error:
        raise AriError(f"Unknown encoding {encoding!r}. Try cp1252 or utf-16.") from error
    except UnicodeError as error:
        raise AriError(
            f"{_where_undecodable(path, encoding)}: this is not {encoding} text. Save the file as "
            "CSV UTF-8, or name its encoding, such as --encoding cp1252 or --encoding utf-16."
        ) from error


def _where_undecodable(path: Path, encoding: str) -> str:
    """A decoder's error gives a place in its buffer, which says nothing of the line."""
    if path.is_file():
        with suppress(UnicodeError), path.open(encoding=encoding, errors="replace") as file:
            lines = iter(partial(file.readline, limits.MAX_LINE_LENGTH), "")
            for line, text in enumerate(lines, 1):
                if "\N{REPLACEMENT CHARACTER}" in text:
                    return f"{path}, line {line}"
    return str(path)
