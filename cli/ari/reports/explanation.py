"""Where each field of a page came from."""

from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from ari import output
from ari.reports import rows
from ari_common.errors import AriError
from ari_common.model.entities import Agency, Agent, Entity, Statement
from ari_common.runtime.database import Connection
from ari_common.text import one_line


class Claim(Struct):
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


async def gather(connection: Connection, kind: str, id: int) -> Explanation:
    if not (found := await rows(connection, f"{kind}_dossier", id)):
        raise AriError(f"There is no {kind} with the id {id}. `ari find` shows ids.")
    dossier_type = Agent if kind == "agent" else Agency
    entity: Entity = msgspec.convert(found[0]["entity"], dossier_type)
    return Explanation(kind, str(id), found[0]["status"], explain(entity))


def explain(entity: Entity) -> dict[str, Field]:
    everything = sorted(entity.statements.values(), key=lambda said: -said.event)
    fields = {}
    for name in sorted({name for said in everything for name in said.fields}):
        chosen = next((_claim(said, name) for said in entity.ranked() if name in said.fields), None)
        claims = [_claim(said, name) for said in everything if name in said.fields]
        fields[name] = Field(chosen, [claim for claim in claims if claim != chosen])
    return fields


def _claim(said: Statement, name: str) -> Claim:
    return Claim(said.fields[name], said.source, said.at, said.event)


def describe(explanation: Explanation) -> None:
    output.say(f"{explanation.kind.title()} {explanation.id}: {explanation.status}\n", "bold")
    lines = [
        [label, one_line(str(claim.value), 60), claim.source, claim.at, str(claim.event)]
        for name, field in explanation.fields.items()
        for label, claim in [
            (name, field.chosen),
            *(("  beat" if field.chosen else f"{name} (outdated)", other) for other in field.beat),
        ]
        if claim
    ]
    output.table(["Field", "Value", "Source", "Time", "Event"], lines, empty="Nothing is held.")
