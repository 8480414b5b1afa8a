"""Where each field of a page came from, and why its records are linked."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from ari_common.errors import AriError
from ari_common.model.entities import Agency, Agent, Entity, Statement
from ari_common.model.sources import CORRECTION
from ari_common.pages import records_of_page
from ari_common.runtime.database import Connection, fetch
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


class Link(Struct):
    """A judgement about one of the page's records. `reasons` and `doubts` are a rule's."""

    first: str
    second: str
    relation: str
    reasons: list[str]
    doubts: list[str]
    by_operator: bool
    event: int


class Explanation(Struct):
    """`records` gives the source of each record of the page, by its id."""

    kind: str
    id: str
    status: str
    fields: dict[str, Field]
    records: dict[str, str]
    links: list[Link]


async def gather(connection: Connection, kind: str, id: str) -> Explanation:
    if not (found := await connection.fetchrow(SQL[kind], id)):
        raise AriError(f"There is no {kind} with the id {id}. `ari find` shows ids.")
    ids = await records_of_page(connection, kind, id)
    rows = await connection.fetch(SQL[f"{kind}_records"], ids)
    shape: type[Entity] = Agent if kind == "agent" else Agency
    entities = [msgspec.convert(row["entity"], shape) for row in rows]
    counts = [row["is_current"] or not rows[0]["is_current"] for row in rows]
    return Explanation(
        kind,
        id,
        found["status"],
        explain(entities, counts),
        {row["id"]: row["source"] for row in rows},
        await fetch(connection, Link, SQL["judgements_of"], kind, ids),
    )


def explain(entities: Sequence[Entity], counts: Sequence[bool]) -> dict[str, Field]:
    """The best record comes first. One that no longer `counts` gives only its corrections."""
    ranked = [
        said
        for entity, is_counted in zip(entities, counts, strict=True)
        for said in entity.ranked()
        if is_counted or said.source == CORRECTION
    ]
    ranked.sort(key=lambda said: -said.order if said.source == CORRECTION else 0)
    everything = [said for entity in entities for said in entity.statements.values()]
    everything.sort(key=lambda said: -said.event)
    fields = {}
    for name in sorted({name for said in everything for name in said.fields}):
        chosen = next((_claim(said, name) for said in ranked if name in said.fields), None)
        claims = [_claim(said, name) for said in everything if name in said.fields]
        fields[name] = Field(chosen, [claim for claim in claims if not _repeats(claim, chosen)])
    return fields


def _claim(said: Statement, name: str) -> Claim:
    return Claim(said.fields[name], said.endpoint or said.source, said.at, said.event)


def _repeats(claim: Claim, chosen: Claim | None) -> bool:
    return chosen is not None and (claim.source, claim.value) == (chosen.source, chosen.value)
