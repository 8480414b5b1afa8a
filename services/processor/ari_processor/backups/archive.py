"""A backup is a zip file: `log.jsonl`, the object store under `blobs/`, and `manifest.json`.

It also has `ari.toml`, if there was one.
"""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote

import msgspec
from msgspec import Struct

from ari_common.errors import AriError
from ari_common.model import events
from ari_common.model.events import Envelope, LogCreated
from ari_common.model.events.decoding import decode

FORMAT_VERSION = 2
_SETTINGS = "ari.toml"

# zipfile has a different complaint for each place that may be damaged.
_DAMAGED = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, RuntimeError, ValueError)


class Manifest(Struct):
    format_version: int = FORMAT_VERSION
    events: int = 0
    last_seq: int = 0
    blobs: int = 0


class Line(Struct, omit_defaults=True):
    """A message that is not one line of JSON is kept in `base64`, so that nothing is lost."""

    seq: int
    subject: str
    trace: str | None = None
    event: msgspec.Raw = msgspec.Raw()
    base64: bytes = b""


class Writer:
    """Takes every envelope first, then the blobs."""

    def __init__(self, file: zipfile.ZipFile) -> None:
        self.manifest = Manifest()
        self._file = file
        self._log = file.open("log.jsonl", "w", force_zip64=True)

    def add(self, envelope: Envelope) -> None:
        line = Line(envelope.seq, envelope.subject, envelope.trace)
        if envelope.event and b"\n" not in envelope.data:
            line.event = msgspec.Raw(envelope.data or events.encode(envelope.event))
        else:
            line.base64 = envelope.data
        self._log.write(msgspec.json.encode(line) + b"\n")
        self.manifest.events += 1
        self.manifest.last_seq = envelope.seq

    def add_blob(self, name: str, data: bytes) -> None:
        self.end_log()
        self._file.writestr(f"blobs/{quote(name, safe='')}", data)
        self.manifest.blobs += 1

    def add_settings(self, text: str) -> None:
        self.end_log()
        self._file.writestr(_SETTINGS, text)

    def end_log(self) -> None:
        self._log.close()


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The file appears whole or not at all, and only its owner can read it."""
    if not path.parent.is_dir():
        raise AriError(f"There is no folder {path.parent}.")
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.unlink(missing_ok=True)  # Left by a writer that was killed, or a link to elsewhere.
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as raw:
            with zipfile.ZipFile(raw, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as file:
                writer = Writer(file)
                try:
                    yield writer
                finally:
                    writer.end_log()
                file.writestr("manifest.json", msgspec.json.encode(writer.manifest))
            raw.flush()
            os.fsync(raw.fileno())
        draft.replace(path)
        _sync(path.parent)  # A restore deletes the log as soon as its successor is staged.
    except (ConnectionError, TimeoutError):
        raise
    except OSError as error:
        raise AriError(f"Cannot write {path}: {error}. Nothing has been replaced.") from None
    finally:
        draft.unlink(missing_ok=True)


def is_backup(path: Path) -> bool:
    """Even one that is damaged, or that a newer ARI made."""
    with suppress(*_DAMAGED), zipfile.ZipFile(path) as file:
        return "log.jsonl" in file.namelist()
    return False


class Archive:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._opened() as file:
            self.manifest = msgspec.json.decode(file.read("manifest.json"), type=Manifest)
            if sum(name.startswith("blobs/") for name in file.namelist()) != self.manifest.blobs:
                raise zipfile.BadZipFile("some of its files are missing")
        if self.manifest.format_version > FORMAT_VERSION:
            raise AriError(f"{path} was made by a newer ARI. Upgrade to restore it.")

    @property
    def created(self) -> LogCreated | None:
        first = next((envelope.event for envelope in self.envelopes()), None)
        return first if isinstance(first, LogCreated) else None

    @property
    def settings(self) -> str | None:
        with self._opened() as file:
            return file.read(_SETTINGS).decode() if _SETTINGS in file.namelist() else None

    def envelopes(self) -> Iterator[Envelope]:
        with self._opened() as file, file.open("log.jsonl") as lines:
            for line in map(msgspec.json.Decoder(Line).decode, lines):
                data = bytes(line.event) or line.base64
                yield decode(line.seq, line.subject, data, line.trace)

    def blobs(self) -> Iterator[tuple[str, bytes]]:
        with self._opened() as file:
            for name in file.namelist():
                if name.startswith("blobs/"):
                    yield unquote(name.removeprefix("blobs/")), file.read(name)

    @contextmanager
    def _opened(self) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(self._path) as file:
                yield file
        except _DAMAGED as error:
            raise AriError(f"{self._path} is not a whole ARI backup: {error}") from None


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
