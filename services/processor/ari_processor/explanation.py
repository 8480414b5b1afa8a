"""Where each field of a page came from."""

from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from ari_common.errors import AriError
from ari_common.model.entities import Agency, Agent, Entity, Statement
from ari_common.runtime.database import Connection
from ari_processor.sql import SQL


class Claim(Struct):
    """For Domain, `source` is the endpoint that said it."""

    value: Any
    source: str
    at: datetime
    event: int


class Field(Struct):
    """`chosen` is None when only statements that no longer count give a value."""

    chosen: Claim | None
    beat: list[Claim]


class Explanation(Struct):
    kind: str
    id: str
    status: str
    fields: dict[str, Field]


async def gather(connection: Connection, kind: str, id: str) -> Explanation:
    if not (found := await connection.fetchrow(SQL[kind], id)):
        raise AriError(f"There is no {kind} with the id {id}. `ari find` shows ids.")
    entity: Entity = msgspec.convert(found["entity"], Agent if kind == "agent" else Agency)
    return Explanation(kind, id, found["status"], explain(entity))


def explain(entity: Entity) -> dict[str, Field]:
    everything = sorted(entity.statements.values(), key=lambda said: -said.event)
    fields = {}
    for name in sorted({name for said in everything for name in said.fields}):
        chosen = next((_claim(said, name) for said in entity.ranked() if name in said.fields), None)
        claims = [_claim(said, name) for said in everything if name in said.fields]
        fields[name] = Field(chosen, [claim for claim in claims if claim != chosen])
    return fields


def _claim(said: Statement, name: str) -> Claim:
    return Claim(said.fields[name], said.endpoint or said.source, said.at, said.event)
