"""Makes a release of the tables as they are, and hands it on to the sites, bucket and webhook."""

from ari_common.errors import AriError
from ari_common.model.format import Manifest
from ari_common.runtime.receipts import Receipt, leave_receipt
from ari_common.runtime.service import Context
from ari_exporter import guard, releases
from ari_exporter.watching import Watcher


async def export(
    context: Context,
    *,
    even_if_current: bool = False,
    force: bool = False,
    watcher: Watcher | None = None,
) -> Manifest:
    """`even_if_current` checks and mends an export that is up to date. `force` lifts the guard."""
    from ari_exporter.publisher import Publisher  # Polars is slow to import.

    root = context.settings.exports.resolve()
    publisher = Publisher(context, root, watcher or Watcher())
    try:
        # The snapshot is taken under the lock, so a newer export is never replaced.
        async with releases.locked(root):
            if not force:
                guard.require_own_folder(context)
            seq = await context.database.checkpoint(context.log.id)
            try:
                await publisher.release(even_if_current=even_if_current, force=force)
            except Exception:
                await publisher.honour_withdrawals()
                raise
            manifest = await publisher.deliver()
            receipt = Receipt(context.clock(), seq, manifest.tiers, manifest.counts)
            await leave_receipt(context.log, receipt)
            return manifest
    except (ConnectionError, TimeoutError):
        raise
    except OSError as error:
        raise AriError(
            f"Cannot write the export in {root}: {error}. The last one stands."
        ) from None
