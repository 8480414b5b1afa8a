"""Refuses an export that would lose much of the site, as it might after a fault at the source."""

from collections.abc import Sequence

import msgspec
import structlog

from ari_common.errors import AriError
from ari_common.runtime.database import Connection
from ari_common.text import counted
from ari_exporter.releases import Published, Release
from ari_exporter.selection import SQL, Selection
from ari_exporter.threads import in_thread

logger = structlog.get_logger()

# In a small directory, a few people leaving is a large share.
_FEWEST_TO_MATTER = 10


def is_too_much(lost: Sequence[Published], published: int, max_loss: float) -> bool:
    """One agency closing is never too much, however many agents and suburbs go with it."""
    agencies = {page.agency for page in lost} - {None}
    return (
        len(agencies) != 1 and len(lost) >= _FEWEST_TO_MATTER and len(lost) > max_loss * published
    )


async def check(
    connection: Connection, last: Release, selection: Selection, max_loss: float
) -> None:
    try:
        before = await in_thread(lambda: list(last.pages()))
    except (FileNotFoundError, msgspec.DecodeError) as error:
        logger.warning("cannot compare with the last export", problem=str(error))
        return
    lost, published = (
        [page for page in before if page.id not in selection[page.section]],
        len(before),
    )
    if not is_too_much(lost, published, max_loss):
        return
    meant = set(map(tuple, await connection.fetch(SQL["meant_to_go"])))
    unexplained = [
        page for page in lost if not meant & {(page.section, page.id), ("agencies", page.agency)}
    ]
    if is_too_much(unexplained, published, max_loss):
        raise AriError(
            f"This export would lose {len(unexplained):,} of the {counted(published, 'page')} now "
            f"published, more than the {max_loss:.0%} that ARI_EXPORT_MAX_LOSS allows. The last "
            "one stands, less any page that has been erased or hidden. If the loss is meant, run "
            "`ari export --force`."
        )
