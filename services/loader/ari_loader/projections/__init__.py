"""Each projection loads the rows that a batch touches, folds the events in, and stores them.

The fold is plain Python, one event at a time, so the tables are the same for any batch size.
"""

from collections.abc import Sequence

from ari_common.model.events import Envelope
from ari_common.runtime.database import Connection
from ari_loader.projections import (
    alerts,
    census,
    content,
    directory,
    exclusions,
    history,
    imported_listings,
    imports,
    ledger,
    links,
    listings,
    permits,
    suburbs,
)

# Exclusions and links come after the records that they are about.
_PROJECTIONS = (
    history,
    content,
    permits,
    alerts,
    ledger,
    suburbs,
    census,
    directory,
    listings,
    imported_listings,
    exclusions,
    links,
)


async def project(connection: Connection, batch: Sequence[Envelope]) -> None:
    async def apply(envelopes: Sequence[Envelope]) -> None:
        for projection in _PROJECTIONS:
            await projection.project(connection, envelopes)

    await imports.apply_when_finished(connection, batch, apply)
