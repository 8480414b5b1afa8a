"""Brings together the rows of each permit number, with little of them in memory."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import IO

import msgspec

from ari_common.model.permits.records import Permit

_encode = msgspec.json.Encoder().encode


class Groups:
    """Rows wait as JSON in `file`, and are known by their place in the order of adding."""

    def __init__(self, file: IO[bytes]) -> None:
        self.lines = array("L")
        self._file = file
        self._bounds = array("Q", [0])
        self._first: dict[str, int] = {}
        self._later: defaultdict[int, list[int]] = defaultdict(list)

    def add(self, permits: Sequence[Permit], lines: Sequence[int]) -> None:
        for row, permit in enumerate(permits, len(self.lines)):
            if (first := self._first.setdefault(permit.number, row)) != row:
                self._later[first].append(row)
        encoded = list(map(_encode, permits))
        self._file.write(b"".join(encoded))
        self._file.flush()
        self._bounds.extend(accumulate(map(len, encoded), initial=self._bounds.pop()))
        self.lines.extend(lines)

    def __iter__(self) -> Iterator[tuple[str, list[int]]]:
        """Each number and its rows, in the order of the first. Add no more after this."""
        for number, first in self._first.items():
            yield number, [first, *self._later.get(first, ())]

    def read(self, row: int) -> bytes:
        start = self._file.seek(self._bounds[row])
        return self._file.read(self._bounds[row + 1] - start)
