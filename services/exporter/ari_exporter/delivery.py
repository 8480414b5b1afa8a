"""Hands the current release on: to the bucket first, and then to the webhook."""

import hashlib
from collections.abc import Awaitable, Callable
from pathlib import Path

from ari_common.errors import AriError
from ari_common.runtime import http
from ari_common.runtime.settings.export import ExportSettings
from ari_common.secrets import Secret, redact
from ari_exporter import bucket
from ari_exporter.releases import PRIVATE, Release
from ari_exporter.threads import in_thread

_WEBHOOK_SECONDS = 20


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

    url, endpoint, webhook = settings.bucket, settings.bucket_endpoint, settings.webhook_url
    try:
        if url:
            address = f"{endpoint} {url}"
            await once("bucket", address, lambda: in_thread(bucket.upload, release, url, endpoint))
        if webhook:
            await once("webhook", webhook.reveal(), lambda: _call(webhook, manifest))
    except AriError as error:
        raise AriError(
            redact(f"The export is in {root / 'current'}, but {error}. The next one tries again.")
        ) from None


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
