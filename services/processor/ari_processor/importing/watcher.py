"""Imports what `[[imports]]` names, each file once for each time that it changes."""

import asyncio
import time
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import structlog
from msgspec import structs

from ari_common.errors import AriError
from ari_common.model.events.imports import FilesRead
from ari_common.runtime.service import Context, Loop, is_outage
from ari_common.runtime.settings.imports import Watch
from ari_processor.importing.arrivals import Mark, being_written, files_named, has_gone, mark_of
from ari_processor.importing.comparison import in_parts
from ari_processor.importing.files_read import files_read, stored_path
from ari_processor.importing.history import SQL
from ari_processor.importing.importer import run_import
from ari_processor.importing.readers import READERS
from ari_processor.importing.request import Request, request_for
from ari_processor.importing.staging import Staged
from ari_processor.linking.linker import link

logger = structlog.get_logger()

_REST_SECONDS = 1
# Looking takes at most this share of the time, however many files there are.
_MOST_TIME_LOOKING = 0.1
_FEED_FILES_AT_A_TIME = 5000
# The digest of a path that is not there.
_MISSING = ""

# A kind, a source and a path.
_FileKey = tuple[str, str, str]


class _Read(NamedTuple):
    """How a file stood when it was last read."""

    digest: str
    is_refused: bool
    is_watched: bool


class _Seen(NamedTuple):
    """`is_restless` if it has changed since we first saw it, as one does while it is written."""

    mark: Mark
    since: float
    is_restless: bool
    digest: str | None = None


class _Entry:
    def __init__(self, number: int, watch: Watch) -> None:
        try:
            self.request: Request = structs.replace(request_for(watch), is_watched=True)
        except AriError as error:
            raise AriError(f"Entry {number} of [[imports]] is not usable. {error}") from None
        self.pattern, self.reader = watch.path, READERS[watch.kind]
        self.key = watch.kind, self.staged().label
        self.seen: dict[Path, _Seen] = {}

    def staged(self) -> Staged:
        return Staged(self.reader, self.request)

    def look(self, claimed: Collection[_FileKey]) -> None:
        """A file that two entries name is the first's, or each would undo the other's reading."""
        before, now = self.seen, time.time()
        self.seen = {}
        for path in files_named(self.pattern, self.reader.suffixes):
            if self.key_of(path) not in claimed and (mark := mark_of(path)):
                old = before.get(path)
                self.seen[path] = old if old and old.mark == mark else _Seen(mark, now, bool(old))

    def key_of(self, path: Path) -> _FileKey:
        return *self.key, stored_path(path)

    def news(self, read: dict[str, _Read], quiet: float) -> list[Path]:
        """Those that are whole, and differ from what was `read` there, or before they moved."""
        elsewhere = read.keys() - set(map(stored_path, self.seen))
        moved = {(Path(p).name, read[p].digest) for p in elsewhere if not read[p].is_refused}

        def is_new(path: Path, digest: str) -> bool:
            last = read.get(stored_path(path))
            return last.digest != digest if last else (path.name, digest) not in moved

        found = [path for path, digest in self._digests(quiet) if is_new(path, digest)]
        unfinished = being_written(found)
        return [path for path in found if path not in unfinished]

    def _digests(self, quiet: float) -> Iterator[tuple[Path, str]]:
        now = time.time()
        for path, seen in self.seen.items():
            # Its own time spares the wait at a start, but another machine's clock may be ahead.
            if now - min(seen.since, seen.mark.changed) >= quiet:
                digest = seen.digest or self.request.digest_of(path)
                self.seen[path] = seen._replace(digest=digest)
                yield path, digest

    @property
    def is_settling(self) -> bool:
        return any(not (seen.digest or seen.is_restless) for seen in self.seen.values())


class Watcher(Loop):
    """It is done once it has taken all that is whole. Of several replicas, one looks at a time."""

    name = "processor watcher"

    def __init__(self, context: Context) -> None:
        self._context = context
        self._entries = [_Entry(n, watch) for n, watch in enumerate(context.settings.imports, 1)]
        self._is_level = False
        self._look_at = 0.0

    async def step(self) -> None:
        if (wait := self._look_at - time.monotonic()) > 0:
            await asyncio.sleep(min(wait, _REST_SECONDS))
            return
        async with self._context.database.connection() as connection, connection.transaction():
            if await connection.fetchval(SQL["watch"]):
                await self._look()
            else:
                self._look_at = time.monotonic() + _REST_SECONDS

    async def is_done(self, last_seq: int) -> bool:
        return self._is_level

    async def _look(self) -> None:
        started, quiet = time.monotonic(), self._context.settings.import_quiet_seconds
        missing, present = await self._survey()
        latest = await self._latest()
        if await self._forget(latest, missing, present):
            # What was read before a file went missing counts again.
            latest = await self._latest()
        for key, (entry, cause) in missing.items():
            if key not in latest or latest[key].digest != _MISSING:
                await self._refuse(entry, {key[2]: _MISSING}, cause)
        due = []
        for entry in self._entries:
            read = {key[2]: last for key, last in latest.items() if key[:2] == entry.key}
            due.append((entry, await asyncio.to_thread(entry.news, read, quiet)))
        rest = max(_REST_SECONDS, (time.monotonic() - started) / _MOST_TIME_LOOKING)
        self._is_level &= not any(paths for _, paths in due)
        for entry, paths in due:
            await self._take_all(entry, paths)
        self._is_level = not any(entry.is_settling for entry in self._entries)
        self._look_at = time.monotonic() + rest

    async def _survey(self) -> tuple[dict[_FileKey, tuple[_Entry, str]], set[_FileKey]]:
        """The entries whose path is missing, each with the cause, and the files that are there."""
        missing, present = {}, set[_FileKey]()
        for entry in self._entries:
            try:
                await asyncio.to_thread(entry.look, present)
            except AriError as error:
                missing[entry.key_of(Path(entry.pattern))] = entry, str(error)
            present.update(map(entry.key_of, entry.seen))
        return missing, present

    async def _latest(self) -> dict[_FileKey, _Read]:
        async with self._context.current_tables() as connection:
            rows = await connection.fetch(SQL["latest_files"])
        return {(kind, source, path): _Read(*rest) for kind, source, path, *rest in rows}

    async def _take_all(self, entry: _Entry, paths: Sequence[Path]) -> None:
        """A table is an import of its own, to undo alone. A feed's many files go together."""
        is_feed = entry.reader.is_feed and not entry.request.replace
        for some in in_parts(paths, _FEED_FILES_AT_A_TIME if is_feed else 1):
            self.stepped_at, staged = time.monotonic(), entry.staged()
            try:
                await self._take(entry, staged, some)
            except Exception as error:
                if is_outage(error):
                    raise
                if not isinstance(error, AriError):
                    logger.error("import crashed", error=type(error).__name__)
                    error = AriError(f"A fault in ARI: {type(error).__name__}.")
                digests = {str(path): entry.seen[path].digest or "" for path in some}
                await self._refuse(entry, digests, str(error))

    async def _take(self, entry: _Entry, staged: Staged, paths: Sequence[Path]) -> None:
        context = self._context

        async def catch_up() -> None:
            await context.database.wait_for(context.log.id, await context.log.last_seq())

        await asyncio.to_thread(staged.read, paths)
        if any(mark_of(path) != entry.seen[path].mark for path in paths):
            return
        if staged.parts:
            await run_import(context, staged, catch_up)
            await link(context)
        else:
            await context.log.append_all(files_read(staged, (), context.clock()))
        report = staged.report
        logger.info("files read", kind=report.kind, id=report.id, refused=len(report.refused))

    async def _refuse(self, entry: _Entry, digests: dict[str, str], cause: str) -> None:
        staged = entry.staged()
        for path, digest in digests.items():
            staged.refuse(Path(path), digest, cause)
        await self._context.log.append_all(files_read(staged, (), self._context.clock()))

    async def _forget(
        self, latest: dict[_FileKey, _Read], missing: Collection[_FileKey], present: set[_FileKey]
    ) -> bool:
        """Whether any refusal has ended. A command's file may be on another machine."""

        def has_ended(key: _FileKey, last: _Read) -> bool:
            if key in present:
                return last.digest == _MISSING
            return key not in missing and (last.is_watched or has_gone(Path(key[2])))

        ended = [key for key, last in latest.items() if last.is_refused and has_ended(key, last)]
        now = self._context.clock()
        await self._context.log.append_all(
            [
                FilesRead(at=now, source=source, kind=kind, gone=[path])
                for kind, source, path in ended
            ]
        )
        return bool(ended)
