"""Each import with its files, and what is left out of the tables for those that were undone."""

from collections.abc import Sequence

from msgspec import Struct, structs

from ari_common.model.events import Envelope
from ari_common.model.events.imports import (
    AgencyImported,
    AgentImported,
    FilesRead,
    Imported,
    ImportFinished,
    ImportUndone,
)
from ari_common.model.events.links import RecordsCompared, RecordsJudged
from ari_common.runtime.database import Connection, fetch, named_sql

SQL = named_sql(__package__, "import_history.sql")

_BEAR_ON_UNDOING = Imported | ImportFinished | ImportUndone | RecordsJudged | RecordsCompared


class Undone(Exception):
    """The tables hold an import that has been undone, and must be made again."""


class Undo(Struct):
    """Its import `finished` at that event, if the tables have come so far."""

    import_id: str
    seq: int
    source: str
    finished: int | None


async def project(connection: Connection, batch: Sequence[Envelope]) -> None:
    for envelope in batch:
        match event := envelope.event:
            case ImportFinished():
                row = structs.asdict(event) | {"id": event.import_id, "seq": envelope.seq}
                await connection.execute(SQL["import"], row)
            case FilesRead():
                about = structs.asdict(event) | {"seq": envelope.seq, "files": None, "gone": None}
                rows = [structs.asdict(file) | about for file in event.files]
                await connection.execute(SQL["files"], rows, event.source, event.kind, event.gone)


async def without_undone(connection: Connection, batch: Sequence[Envelope]) -> Sequence[Envelope]:
    """Raises `Undone` at an undo that was not known when the tables were begun."""
    if not any(isinstance(envelope.event, _BEAR_ON_UNDOING) for envelope in batch):
        return batch
    undos = {undo.import_id: undo for undo in await fetch(connection, Undo, SQL["undos"])}
    if any(isinstance(e.event, ImportUndone) and e.event.import_id not in undos for e in batch):
        raise Undone
    return [Envelope(e.seq, e.subject, None) if _is_moot(e, undos) else e for e in batch]


def _is_moot(envelope: Envelope, undos: dict[str, Undo]) -> bool:
    """Its agents and agencies stay pending, like a killed import's, for erasures to find."""
    event = envelope.event
    if isinstance(event, Imported | ImportFinished):
        return event.import_id in undos and not isinstance(event, AgencyImported | AgentImported)
    if not isinstance(event, RecordsJudged | RecordsCompared):
        return False
    sources = {u.source for u in undos.values() if u.finished and u.finished < envelope.seq < u.seq}
    if isinstance(event, RecordsCompared):
        return bool(sources)
    return event.received is None and not sources.isdisjoint(event.sources)
