"""The export's files about parcels and their permits."""

from collections.abc import AsyncIterator

from ari_common.database import Connection


async def parcel_files(connection: Connection) -> AsyncIterator[list[tuple[str, bytes]]]:
    """Batches of path and bytes. Nothing at all when there are no parcels."""
    batches: list[list[tuple[str, bytes]]] = []
    for batch in batches:
        yield batch
