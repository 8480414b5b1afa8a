"""Writes one snapshot of the tables as one release."""

import asyncio
import hashlib
import shutil
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ari_common import pages
from ari_common.content import Ladder
from ari_common.database import Connection, named_sql
from ari_common.errors import AriError
from ari_common.pages import format
from ari_common.pages.format import Manifest, Redirect, Ref
from ari_common.service import Context
from ari_common.settings import Settings
from ari_common.sources import source_digest
from ari_exporter import releases
from ari_exporter.parcels import parcel_files
from ari_exporter.releases import Release

SQL = named_sql(__package__, "queries.sql")

_CODE = source_digest(__package__, "ari_common.pages", "ari_common.content")
_ENTRIES: dict[str, type[Ref]] = {
    "agents": format.AgentEntry,
    "agencies": format.AgencyEntry,
    "suburbs": format.SuburbEntry,
}


class Version(NamedTuple):
    lineage: str
    stamp: str


async def export(context: Context, *, even_if_current: bool = False) -> Manifest:
    root = context.settings.exports
    try:
        while True:
            with releases.try_lock(root) as locked:
                if locked:
                    # The snapshot is taken under the lock, so a newer export is never replaced.
                    await _export(context, root, even_if_current)
                    manifest = (root / "current" / "manifest.json").read_bytes()
                    return msgspec.json.decode(manifest, type=Manifest)
            await asyncio.sleep(0.1)
    except OSError as error:
        if isinstance(error, ConnectionError | TimeoutError):
            raise
        raise AriError(
            f"Cannot write the export in {root}: {error}. The last one stands."
        ) from None


async def version_of(connection: Connection, settings: Settings) -> Version:
    [row] = await connection.fetch(SQL["version"])
    inputs = (
        *row,
        _CODE,
        Ladder(settings).fingerprint,
        settings.depth,
        settings.export,
        settings.brand_tiers,
    )
    stamp = hashlib.sha256(msgspec.json.encode(inputs, enc_hook=str)).hexdigest()[:16]
    return Version(f"{row['log_id'][:8]}-{row['erasures']}", stamp)


async def _export(context: Context, root: Path, even_if_current: bool) -> None:
    async with context.database.snapshot() as connection:
        wanted = await version_of(connection, context.settings)
        if not even_if_current and releases.is_current(root, *wanted):
            await asyncio.to_thread(releases.prune_other_lineages, root, wanted.lineage)
            return
        release = Release(root, *wanted)
        try:
            await _fill(release, connection, context.settings)
        except Exception:
            shutil.rmtree(release.path, ignore_errors=True)
            raise
    await asyncio.to_thread(release.publish)


async def _fill(release: Release, connection: Connection, settings: Settings) -> None:
    redirects: list[Redirect] = []
    counts = {
        section: await _write_section(release, connection, settings, section, redirects)
        for section in pages.SECTIONS
    }
    async for files in parcel_files(connection):
        await asyncio.to_thread(release.write, files)
    release.write([("redirects.json", _json(sorted(redirects, key=lambda r: r.source)))])
    release.write(
        (f"schema/{name}.json", _json(msgspec.json.schema(kind)))
        for name, kind in format.SCHEMAS.items()
    )
    as_of = await connection.fetchval("select today from dates")
    manifest = Manifest(as_of=as_of, counts=counts, digest=release.digest)
    release.write([("manifest.json", _json(manifest))])


async def _write_section(
    release: Release,
    connection: Connection,
    settings: Settings,
    section: str,
    redirects: list[Redirect],
) -> int:
    index: list[bytes] = []

    ladder = Ladder(settings)

    def write(made: list[format.Page], rows: list[Any]) -> None:
        release.write((f"{section}/{page.slug}.json", _json(page)) for page in made)
        for row, page in zip(rows, made, strict=True):
            entry = msgspec.convert(page, _ENTRIES[section], from_attributes=True)
            index.append(msgspec.json.encode(entry))
            redirects.extend(
                Redirect(f"/{section}/{slug}", f"/{section}/{page.slug}")
                for slug in row.get("former_slugs", [])
            )

    async for batch in pages.read(connection, settings, section):
        await ladder.dress(connection, batch.pages)
        await asyncio.to_thread(write, *batch)
    release.write([(f"{section}.json", b"[\n" + b",\n".join(index) + b"\n]\n")])
    (release.path / section).mkdir(exist_ok=True)
    return len(index)


def _json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n"
