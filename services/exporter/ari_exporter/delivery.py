"""Hands the current release on: to the bucket first, and then to the webhook."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from pathlib import Path

import httpx2

from ari_common.errors import AriError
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
    """Errors give only their kind, since their text may quote a part of the URL."""
    headers = {"Content-Type": "application/json"}
    try:
        async with (
            asyncio.timeout(_WEBHOOK_SECONDS),
            httpx2.AsyncClient(timeout=None) as http,
            http.stream("POST", webhook.reveal(), content=manifest, headers=headers) as reply,
        ):
            problem = None if reply.is_success else f"status {reply.status_code}"
    except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
        problem = type(error).__name__
    if problem:
        raise AriError(f"the call to ARI_EXPORT_WEBHOOK_URL failed: {problem}")
