"""Hands the current release on: to the bucket first, and then to the webhook."""

import hashlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from ari_common.errors import AriError
from ari_common.runtime import http
from ari_common.runtime.settings.export import ExportSettings
from ari_common.secrets import Secret, redact
from ari_exporter import bucket
from ari_exporter.releases import PRIVATE, Release
from ari_exporter.threads import in_thread

_WEBHOOK_SECONDS = 20
# The file that names the bucket which this folder feeds.
_FEEDS = "bucket"


async def deliver(root: Path, release: Release, settings: ExportSettings) -> None:
    """Each gets a release once. A receipt is kept on success, so a failure is tried again."""
    manifest = (release.path / "manifest.json").read_bytes()

    async def once(name: str, address: str, send: Callable[[], Awaitable[None]]) -> None:
        receipt = root / PRIVATE / f"{name}-receipt"
        sent = hashlib.sha256(address.encode() + manifest).hexdigest()
        if not receipt.exists() or receipt.read_text() != sent:
            # Half an upload leaves the bucket with neither release.
            receipt.unlink(missing_ok=True)
            await send()
            receipt.write_text(sent)

    try:
        if url := settings.bucket:
            await once("bucket", _address(settings), lambda: _upload(root, release, url, settings))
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


def claim_bucket(root: Path, settings: ExportSettings) -> None:
    """From now on, any release that is let into this folder may replace what the bucket holds."""
    if settings.bucket:
        # A folder that cannot be written fails the export, which says so.
        with suppress(OSError):
            (root / PRIVATE).mkdir(parents=True, exist_ok=True)
            (root / PRIVATE / _FEEDS).write_text(_claim(settings))


async def _upload(root: Path, release: Release, url: str, settings: ExportSettings) -> None:
    feeds = root / PRIVATE / _FEEDS
    is_claimed = feeds.exists() and feeds.read_text() == _claim(settings)
    max_loss = None if is_claimed else settings.max_loss
    await in_thread(bucket.upload, release, url, settings.bucket_endpoint, max_loss)
    claim_bucket(root, settings)


def _address(settings: ExportSettings) -> str:
    return f"{settings.bucket_endpoint} {settings.bucket}"


def _claim(settings: ExportSettings) -> str:
    """A digest, since an endpoint's URL may hold a password."""
    return hashlib.sha256(_address(settings).encode()).hexdigest()


async def _call(webhook: Secret, manifest: bytes) -> None:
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
