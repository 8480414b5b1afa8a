"""Judgements, and the page that each linked record therefore belongs to."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import structs

from ari_common.model.clusters import Clusters
from ari_common.model.events import Envelope, Event
from ari_common.model.events.directory import (
    AgencyCorrected,
    AgentErased,
    FromDomain,
    Personal,
    RemnantsFound,
)
from ari_common.model.events.imports import ImportFinished, SalesReviewed
from ari_common.model.events.links import SET_ASIDE, RecordsCompared, RecordsJudged
from ari_common.model.profiles import UNCOMPARED_FIELDS
from ari_common.runtime.database import Connection, named_sql

SQL = named_sql(__package__, "links.sql")


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    touched: dict[str, set[str]] = defaultdict(set)
    for envelope in envelopes:
        match event := envelope.event:
            case RecordsJudged():
                about = {
                    "kind": event.kind,
                    "sources": event.sources,
                    "seq": envelope.seq,
                    "received": event.received,
                }
                rows = [structs.asdict(judgement) | about for judgement in event.judgements]
                await connection.execute(SQL["judge"], rows)
                touched[event.kind].update(
                    id for j in event.judgements for id in (j.first, j.second)
                )
            case AgentErased():
                touched["agent"].add(event.agent)
            case RemnantsFound() if event.trimmed:
                touched["agent"].update(trimmed.agent for trimmed in event.trimmed)
            case RecordsCompared():
                await connection.execute(SQL["compared"], event.through, event.basis)
            case ImportFinished() if event.credit:
                await connection.execute(SQL["imported"], envelope.seq)
    touched.pop(SET_ASIDE, None)
    for kind, ids in touched.items():
        await _relink(connection, kind, ids)
    if inputs := [envelope.seq for envelope in envelopes if _is_input(envelope.event)]:
        await connection.execute(SQL["changed"], inputs[-1])


async def _relink(connection: Connection, kind: str, ids: set[str]) -> None:
    """Goes by the judgements as they now stand, so any batch size gives the same links."""
    if kind == "agent":
        ids |= set(await connection.fetchval(SQL["forget_erased"], ids))
    clusters, unvisited = Clusters(), set(ids)
    while unvisited:
        pairs = await connection.fetch(SQL["same"], kind, unvisited)
        for pair in pairs:
            clusters.join(pair)
        unvisited = {id for pair in pairs for id in pair} - ids
        ids |= unvisited
    members = [(id, cluster[0]) for cluster in clusters for id in cluster]
    await connection.execute(SQL["unlink"], kind, ids)
    if members:
        await connection.execute(SQL["link"], kind, *zip(*members, strict=True))


def _is_input(event: Event | None) -> bool:
    """Whether the rules may now judge otherwise. A person's events count by their own row."""
    if isinstance(event, RecordsJudged):
        return event.received is not None
    if isinstance(event, ImportFinished):
        return event.credit is not None
    if isinstance(event, AgencyCorrected):
        return not UNCOMPARED_FIELDS.issuperset(event.fields)
    is_about_records = isinstance(event, FromDomain | SalesReviewed)
    return isinstance(event, AgentErased) or (is_about_records and not isinstance(event, Personal))
