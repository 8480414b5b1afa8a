"""What an import is asked to do, by a command or by `[[imports]]`."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from ari_common.model.places import Suburb
from ari_sources.files.reading import ReadOptions


class Request(Struct, frozen=True, kw_only=True):
    """With no `source`, it is the one that the files name, or else the reader's.

    `offices` are names, by the codes that a feed uses. `credit` has the fields of the source's
    credit to change. `suburbs` stand in for the list of suburbs while there is none.
    """

    kind: str
    source: str | None = None
    reading: ReadOptions = ReadOptions()
    offices: dict[str, str] = {}
    county: str | None = None
    portal: str | None = None
    credit: dict[str, str] = {}
    replace: bool = False
    force: bool = False
    dry_run: bool = False
    is_watched: bool = False
    suburbs: Sequence[Suburb] = ()

    def digest_of(self, path: Path) -> str:
        """Of a file or a folder, and of how it is to be read. A pipe is left unread."""
        how = self.source, self.reading, self.offices, self.county, self.portal, self.credit
        digest = hashlib.sha256(msgspec.json.encode((how, self.replace), order="sorted"))
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            with suppress(OSError):
                if file.is_file():
                    with file.open("rb") as data:
                        digest.update(hashlib.file_digest(data, "sha256").digest())
        return digest.hexdigest()[:32]
