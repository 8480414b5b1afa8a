"""Gathers a feed's updates into the batches that the importer takes."""

from collections.abc import Iterator

import msgspec

from ari_sources.files.reading import (
    AGENT_POSITIONS,
    BadRow,
    LeftOut,
    ListingUpdate,
    ListingUpdates,
    Row,
)
from ari_sources.files.report import SAMPLE_ROWS

_MESSAGES_A_BATCH = 5000
_encode = msgspec.json.Encoder().encode


def packed(rows: Iterator[ListingUpdate | LeftOut | BadRow]) -> Iterator[Row]:
    while True:
        batch = ListingUpdates([], [], [])
        for row in rows:
            if not isinstance(row, ListingUpdate):
                yield row
                continue
            _add(batch, row)
            if len(batch.rows) == _MESSAGES_A_BATCH:
                break
        if not batch.rows:
            return
        yield batch


def _add(batch: ListingUpdates, update: ListingUpdate) -> None:
    fields, agents = update.fields, dict.fromkeys(AGENT_POSITIONS)
    for position, agent in update.agents.items():
        agents[position] = _encode(agent).decode()
    about = update.line, update.file, update.office, update.key, update.at.isoformat()
    place = fields.get("suburb"), fields.get("state"), fields.get("postcode")
    batch.rows.append((*about, _encode(fields).decode(), *place, *agents.values()))
    for note in update.notes:
        batch.notes.append((update.file, update.line, note))
    if len(batch.sample) < SAMPLE_ROWS:
        batch.sample.append(update)
