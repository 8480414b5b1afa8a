"""Hands the current release on: to the sites, then the bucket, then the webhook."""

import hashlib
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from ari_common.errors import AriError
from ari_common.runtime import http
from ari_common.runtime.settings import Settings
from ari_common.runtime.settings.export import ExportSettings
from ari_common.secrets import REDACTED, Secret, redact
from ari_exporter import bucket, checksums
from ari_exporter.making import Maker
from ari_exporter.releases import PRIVATE, Release
from ari_exporter.site import hosting
from ari_exporter.site.keeping import Sites
from ari_exporter.threads import in_thread
from ari_exporter.watching import Watcher

_WEBHOOK_SECONDS = 20
# The file that names the bucket which this folder feeds.
_FEEDS = "bucket"
_HIDDEN = re.compile(r"(^|/)\.(?!well-known/)")


async def deliver(root: Path, release: Release, settings: Settings, maker: Maker) -> None:
    """A site that fails stops nothing else, since each may have an erasure to carry."""
    problems, site = await in_thread(_update_sites, Sites(root, settings, maker), maker.watcher)
    problems = [f"The export is in {root / 'current'}, but a site lacks it. {p}" for p in problems]
    try:
        if settings.site.in_bucket and not settings.export.bucket:
            problems.append("ARI_SITE_IN_BUCKET needs ARI_EXPORT_BUCKET.")
        elif settings.site.in_bucket and not site:
            problems.append(f"The site in {settings.export.bucket} may lack it too.")
            site = bucket.AS_IT_IS
        await _send(root, release, site, settings.export)
    except AriError as error:
        problems.append(str(error))
    if problems:
        raise AriError(" ".join(problems))


def _update_sites(sites: Sites, watcher: Watcher) -> tuple[list[str], bucket.Files | None]:
    """What went wrong, and the files for the bucket. A failed build has still removed pages."""
    problems, known = [], {}
    for folder in sites.folders():
        try:
            built = sites.update(folder)
        except (AriError, OSError) as error:
            problems.append(str(error))
        else:
            known[folder] = built.checksums
            for warning in hosting.dropped(built):
                watcher.warn(warning)
    for folder in sites.passed_over():
        watcher.warn(
            f"The site in {folder} was not updated, and may show someone who has been erased or "
            "hidden. Run `ari site --out` for where it now is, or `ari site --forget` for it."
        )
    try:
        sent = sites.for_bucket()
        return problems, _files_of(sent, known.get(sent, {})) if sent else None
    except OSError as error:
        return [*problems, f"Cannot read it: {error}."], None


def _files_of(folder: Path, known: dict[str, str]) -> bucket.Files:
    """With the operator's own, but nothing hidden, such as their repository."""
    shown = (path for path in checksums.inodes(folder) if not _HIDDEN.search(path))
    own = {p: checksums.md5((folder / p).read_bytes()) for p in shown if p not in known}
    return bucket.Files(folder, known | own)


async def _send(
    root: Path, release: Release, site: bucket.Files | None, settings: ExportSettings
) -> None:
    """Each gets a release once. A receipt is kept on success, so a failure is tried again."""
    manifest = (release.path / "manifest.json").read_bytes()

    async def once(name: str, what: str, send: Callable[[], Awaitable[None]]) -> None:
        receipt = root / PRIVATE / f"{name}-receipt"
        sent = hashlib.sha256(what.encode() + manifest).hexdigest()
        if not receipt.exists() or receipt.read_text() != sent:
            # Half an upload leaves the bucket with neither release.
            receipt.unlink(missing_ok=True)
            await send()
            receipt.write_text(sent)

    try:
        if settings.bucket:
            pages = checksums.digest(checksums.listing(site.checksums)) if site else ""
            upload = partial(_upload, root, release, site, settings)
            await once("bucket", _address(settings) + pages, upload)
        if webhook := settings.webhook_url:
            await once("webhook", webhook.reveal(), lambda: _call(webhook, manifest))
    except bucket.Refused as problem:
        raise AriError(
            f"The export is in {root / 'current'}, but {settings.bucket} is untouched: {problem}. "
            "Check ARI_HOME and ARI_EXPORT_DIR. To replace what it holds, run `ari export --force`."
        ) from None
    except AriError as error:
        raise AriError(
            redact(f"The export is in {root / 'current'}, but {error}. The next one tries again.")
        ) from None


def claim_bucket(root: Path, settings: ExportSettings, *, with_site: bool) -> None:
    """From now on, any release that is let into this folder may replace what the bucket holds."""
    if settings.bucket:
        # A folder that cannot be written fails the export, which says so.
        with suppress(OSError):
            (root / PRIVATE).mkdir(parents=True, exist_ok=True)
            (root / PRIVATE / _FEEDS).write_text(_claim(settings, with_site))


async def _upload(
    root: Path, release: Release, site: bucket.Files | None, settings: ExportSettings
) -> None:
    feeds = root / PRIVATE / _FEEDS
    is_claimed = feeds.exists() and feeds.read_text().startswith(_claim(settings, bool(site)))
    max_loss = None if is_claimed else settings.max_loss
    await in_thread(bucket.upload, release, site, settings, max_loss)
    claim_bucket(root, settings, with_site=bool(site))


def _address(settings: ExportSettings) -> str:
    return f"{settings.bucket_endpoint} {settings.bucket}"


def _claim(settings: ExportSettings, with_site: bool) -> str:
    """A digest, since an endpoint's URL may hold a password."""
    return hashlib.sha256(_address(settings).encode()).hexdigest() + " site" * with_site


async def _call(webhook: Secret, manifest: bytes) -> None:
    if webhook.reveal() == REDACTED:
        raise AriError("this shell lacks ARI_EXPORT_WEBHOOK_URL, and ARI keeps no secret")
    headers = {"Content-Type": "application/json"}
    try:
        status = await http.call_webhook(
            webhook, _WEBHOOK_SECONDS, content=manifest, headers=headers
        )
        problem = None if status // 100 == 2 else f"status {status}"
    except http.RequestFailed as error:
        problem = str(error)
    if problem:
        raise AriError(f"the call to ARI_EXPORT_WEBHOOK_URL failed: {problem}")
