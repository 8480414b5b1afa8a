"""Writes a job as files. They hold all that the portals showed, personal details included."""

from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from ari_common.inventory import Inventory, make_folder, writing_in
from ari_common.model.permits.names import safe_name
from ari_common.runtime.blobs import Blobs
from ari_common.runtime.database import Connection
from ari_permits import storage
from ari_permits.sql import SQL

FOLDERS = ("permit-lists", "raw", "extracted", "status")


async def write_job(connection: Connection, blobs: Blobs, job: str, root: Path) -> Counter[str]:
    """Returns how many files it wrote in each of `FOLDERS`."""
    make_folder(root)
    with writing_in(root) as inventory:
        dump = _Dump(connection, blobs, job, inventory)
        await dump.draft()
    for folder in FOLDERS:
        make_folder(root / folder)
    return dump.files


@dataclass
class _Dump:
    connection: Connection
    blobs: Blobs
    job: str
    inventory: Inventory
    files: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(FOLDERS, 0)))

    async def draft(self) -> None:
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
        self.inventory.draft(f"{folder}/{name}").write_bytes(data)
        self.files[folder] += 1


def _stem(id: str) -> str:
    portal, _, rest = id.removeprefix("portal-").partition("/")
    return f"{portal}_{safe_name(rest)}"
