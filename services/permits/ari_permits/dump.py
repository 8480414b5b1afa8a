"""Writes a job as files. They hold all that the portals showed, personal details included."""

from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from ari_common.errors import AriError
from ari_common.model.permits.names import safe_name
from ari_common.runtime.blobs import Blobs
from ari_common.runtime.database import Connection
from ari_permits import storage
from ari_permits.sql import SQL

FOLDERS = ("permit-lists", "raw", "extracted", "status")


@dataclass
class Dump:
    connection: Connection
    blobs: Blobs
    job: str
    root: Path
    files: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(FOLDERS, 0)))

    async def write(self) -> None:
        for folder in FOLDERS:
            with _writing(self.root / folder):
                (self.root / folder).mkdir(parents=True, exist_ok=True)
        async for target in self._rows("dump_targets"):
            search = target.pop("search")
            self._json("status", _stem(search) if search else f"line-{target['line']}", target)
        async for search in self._rows("dump_searches"):
            stem = _stem(search["search"])
            await self._pages(f"search-{stem}", search.pop("raw"))
            self._json("permit-lists", stem, search)
            if search["first_day"]:
                self._json("status", stem, search | {"permits": len(search["permits"])})
        async for permit in self._rows("dump_permits"):
            await self._pages(f"permit-{_stem(permit['id'])}", permit.pop("raw"))
            self._json("extracted", _stem(permit["id"]), permit)
        async for failed in self._rows("dump_failures"):
            key = failed["key"]
            await self._pages(f"failed-{safe_name(key)}", storage.raw_name("failed", key))

    async def _rows(self, query: str) -> AsyncIterator[dict[str, Any]]:
        async for row in self.connection.cursor(SQL[query], self.job):
            yield dict(row)

    async def _pages(self, folder: str, blob: str | None) -> None:
        for place, page in enumerate(await storage.pages_of(self.blobs, blob) if blob else [], 1):
            # Not .html, which a browser would run along with the portal's scripts.
            self._file("raw", f"{folder}/{place:03}-{page.name}.txt", page.body.encode())

    def _json(self, folder: str, stem: str, value: object) -> None:
        self._file(folder, f"{stem}.json", msgspec.json.format(msgspec.json.encode(value)) + b"\n")

    def _file(self, folder: str, name: str, data: bytes) -> None:
        path = self.root / folder / name
        with _writing(path):
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(data)
        self.files[folder] += 1


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AriError(f"Cannot write {path}: {error.strerror}. --out names a folder.") from error


def _stem(id: str) -> str:
    portal, _, rest = id.removeprefix("portal-").partition("/")
    return f"{portal}_{safe_name(rest)}"
