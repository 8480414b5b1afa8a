"""Commits a batch of events and the checkpoint after it, together or not at all."""

from collections.abc import Sequence

import structlog

from ari_common import text
from ari_common.model.events import Envelope, Event
from ari_common.model.events.directory import (
    AgencyEvent,
    SuburbEvent,
    SuburbsListed,
    SuburbsRemoved,
)
from ari_common.model.events.imports import ImportFinished, awaits_its_import
from ari_common.runtime.database import LOADED_CHANNEL, Connection
from ari_common.runtime.service import is_outage
from ari_loader.projections import import_history, project
from ari_loader.projections.import_history import Undone
from ari_loader.sql import SQL, VERSION

logger = structlog.get_logger()

_CHANGE_SUBURBS = (SuburbsListed, SuburbsRemoved, ImportFinished)


class Fenced(Exception):
    """The checkpoint is not where we left it: another loader or a rebuild has moved it."""


async def commit(
    connection: Connection, log_id: str, after: int, batch: Sequence[Envelope]
) -> None:
    """A batch that fails is halved until the event at fault is alone, and that is quarantined."""
    try:
        await _commit_whole(connection, log_id, after, batch)
    except Exception as error:
        if isinstance(error, Fenced | Undone) or is_outage(error):
            raise
        if len(batch) == 1:
            # Only the error's kind: its message may quote a person's details.
            problem = f"could not be applied: {type(error).__name__}"
            spoilt = Envelope(batch[0].seq, batch[0].subject, None, problem=problem)
            await _commit_whole(connection, log_id, after, [spoilt])
            return
        middle = len(batch) // 2
        await commit(connection, log_id, after, batch[:middle])
        await commit(connection, log_id, batch[middle - 1].seq, batch[middle:])


async def _commit_whole(
    connection: Connection, log_id: str, after: int, batch: Sequence[Envelope]
) -> None:
    spoilt = [envelope for envelope in batch if envelope.problem]
    async with connection.transaction():
        await import_history.project(connection, batch)
        batch = await import_history.without_undone(connection, batch)
        await _advance(connection, log_id, after, batch)
        for envelope in spoilt:
            subject, reason = text.one_line(envelope.subject), text.reason(envelope.problem or "")
            await connection.execute(SQL["quarantine"], envelope.seq, subject, reason)
        await project(connection, batch)
        await connection.execute(f"notify {LOADED_CHANNEL}")
    for envelope in spoilt:
        logger.error("event quarantined", seq=envelope.seq, problem=envelope.problem)


async def _advance(
    connection: Connection, log_id: str, after: int, batch: Sequence[Envelope]
) -> None:
    events = [
        (envelope.seq, envelope.event)
        for envelope in batch
        if envelope.event and not awaits_its_import(envelope.event)
    ]
    changes = [(seq, event) for seq, event in events if event.changes_export]
    advanced = await connection.fetchval(
        SQL["advance"],
        after,
        batch[-1].seq,
        log_id,
        max((seq for seq, _ in changes), default=0),
        max(
            (seq for seq, event in events if isinstance(event, _CHANGE_SUBURBS)),
            default=0,
        ),
        max((event.at for _, event in changes if _is_dated_fact(event)), default=None),
        max((event.at for _, event in events), default=None),
        VERSION,
    )
    if advanced is None:
        raise Fenced


def _is_dated_fact(event: Event) -> bool:
    """Not an event about a person: erasing it would then move the directory's date."""
    is_import = isinstance(event, ImportFinished) and event.credit is not None
    return is_import or isinstance(event, AgencyEvent | SuburbEvent)
