"""Rows that wait on disk, since millions would not fit in memory."""

import os
import weakref
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO, TypeVar

import msgspec

T = TypeVar("T")

# A row's size, and where it begins.
Span = tuple[int, int]

_encode = msgspec.json.Encoder().encode


class Spool:
    """Its file has no name, so nothing is left of it however the process ends."""

    def __init__(self) -> None:
        self._size = 0

    @cached_property
    def _file(self) -> IO[bytes]:
        file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def add(self, row: object) -> Span:
        size = self._file.write(_encode(row))
        self._size += size
        return size, self._size - size

    def read(self, span: Span, kind: type[T]) -> T:
        self._file.flush()
        return msgspec.json.decode(os.pread(self._file.fileno(), *span), type=kind)
