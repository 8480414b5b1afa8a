"""What an import is asked to do, by a command or by `[[imports]]`."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from ari_common.errors import AriError
from ari_common.model.permits.names import county_key
from ari_common.model.places import Suburb
from ari_common.model.sources import checked_name
from ari_common.runtime.settings.imports import Watch
from ari_common.text import LONGEST_URL, one_line, web_url
from ari_processor.importing.readers import READERS
from ari_sources.files.places import default_state
from ari_sources.files.reading import FileReader, ReadOptions

_OF_SOURCES = ("source", "replace", "credit", "credit_url", "licence")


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


def request_for(watch: Watch) -> Request:
    """Tidied and checked in one way, so that a command and `[[imports]]` agree on a digest."""
    if (reader := READERS.get(watch.kind)) is None:
        raise AriError(f"There is no kind {watch.kind!r}. The kinds are: {', '.join(READERS)}.")
    _check_options(watch, reader)
    reading = {
        "columns": watch.columns,
        "state": default_state(watch.state),
        "encoding": watch.encoding,
        "min_confidence": watch.min_confidence,
    }
    url = watch.credit_url and web_url(watch.credit_url)
    if watch.credit_url and not url:
        raise AriError("The credit's URL must be an http or https address.")
    credit = {"text": watch.credit, "url": url, "licence": watch.licence}
    return Request(
        kind=watch.kind,
        source=watch.source and checked_name(watch.source),
        reading=msgspec.convert({k: v for k, v in reading.items() if v is not None}, ReadOptions),
        offices={one_line(code).upper(): one_line(name) for code, name in watch.agencies.items()},
        county=watch.county and county_key(watch.county),
        portal=watch.portal,
        credit={name: one_line(text, LONGEST_URL) for name, text in credit.items() if text},
        replace=watch.replace,
    )


def _check_options(watch: Watch, reader: FileReader) -> None:
    is_permits = "permit" in reader.lists
    heeded = {
        **dict.fromkeys(("county", "portal"), is_permits),
        **dict.fromkeys(_OF_SOURCES, reader.is_of_directory),
        "agencies": reader.is_feed,
        "min_confidence": reader.has_confidence,
        "columns": reader.is_of_directory or is_permits,
        "state": reader.is_of_directory or "suburb" in reader.lists,
    }
    if unheeded := [
        name for name, is_used in heeded.items() if getattr(watch, name) and not is_used
    ]:
        raise AriError(f"An import of {watch.kind} takes no {unheeded[0]}.")
    if is_permits and not watch.county:
        raise AriError("An import of permits needs a county.")
