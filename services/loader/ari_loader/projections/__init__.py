"""Each projection loads the rows that a batch touches, folds the events in, and stores them.

The fold is plain Python, one event at a time, so the tables are the same for any batch size.
"""

from collections.abc import Sequence
from types import ModuleType

from ari_common.model.events import Envelope
from ari_common.model.events.directory import ListingsFetched
from ari_common.model.events.imports import SalesReviewed
from ari_common.runtime.database import Connection
from ari_loader.projections import (
    alerts,
    census,
    content,
    directory,
    exclusions,
    history,
    imports,
    ledger,
    links,
    permits,
    suburbs,
)

_BEFORE_LISTINGS = (
    history,
    content,
    permits,
    alerts,
    ledger,
    suburbs,
    census,
    directory,
)
_AFTER_LISTINGS = (exclusions, links)


async def project(connection: Connection, batch: Sequence[Envelope]) -> None:
    await imports.apply_when_finished(connection, batch, _apply)


async def _apply(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    for projection in (*_BEFORE_LISTINGS, *_of_listings(envelopes), *_AFTER_LISTINGS):
        await projection.project(connection, envelopes)


def _of_listings(envelopes: Sequence[Envelope]) -> list[ModuleType]:
    if not any(isinstance(e.event, ListingsFetched | SalesReviewed) for e in envelopes):
        return []
    # Only now, since Polars is slow to import and most commands load no listing.
    from ari_loader.projections import imported_listings, listings

    return [listings, imported_listings]
