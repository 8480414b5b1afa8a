"""Generated, held and pinned text, research, traffic, and the model's bills."""

from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from operator import attrgetter

import msgspec
from msgspec import Struct

from ari_common.model.events import Envelope, Event
from ari_common.model.events.content import (
    AgentResearched,
    AgentTextHeld,
    AgentTextPinned,
    AgentTextRejected,
    AgentTextWritten,
    BatchCollected,
    BatchEvent,
    BatchSubmitted,
    Finding,
    ModelAnswered,
    ModelOutput,
    PageEvent,
    PinnedText,
    RewriteOrdered,
    Span,
    TextHeld,
    TextPinned,
    TextRejected,
    TextWritten,
    TrafficImported,
    Writing,
    page_key,
)
from ari_common.model.events.directory import AgentErased, Personal
from ari_common.runtime.database import Connection
from ari_loader.table import Table


class Row(Struct):
    page: str


class Text(Row):
    token: int
    written_on: date
    writing: Writing


class Held(Row):
    token: int
    writing: Writing
    unsupported: list[Span]


class Rejection(Row):
    digest: str
    at: datetime


class Batched(Row):
    token: int
    batch: str
    basis: str


class Pin(Row):
    received: datetime
    pinned: PinnedText | None


class Rewrite(Row):
    seq: int


class Research(Row):
    token: int
    identity: str
    findings: list[Finding]


class Traffic(Row):
    imported_at: datetime
    clicks: int
    impressions: int


class Reply(Struct):
    token: int
    at: datetime
    work: str
    model: str
    input_tokens: int | None
    output_tokens: int | None
    searches: int
    cost: int
    rejection: str | None
    held: bool


class Batch(Struct):
    batch: str
    token: int
    pages: dict[str, str]
    reserved: int
    day_end: datetime
    model: str | None
    prices: tuple[float, float] | None


class Collected(Struct):
    batch: str
    unspent: int


# For each kind of row, its table and the column whose highest value wins.
_PAGE_TABLES: dict[type[Row], tuple[str, str]] = {
    Text: ("texts", "token"),
    Held: ("held_texts", "token"),
    Batched: ("batched_pages", "token"),
    Pin: ("pins", "received"),
    Rewrite: ("rewrites", "seq"),
    Research: ("research", "token"),
    Traffic: ("traffic", "imported_at"),
}
_TABLES = {
    kind: Table(name, kind, "page", newest=newest) for kind, (name, newest) in _PAGE_TABLES.items()
}
_REJECTIONS = Table("rejections", Rejection, "page", "digest")
# Events whose fields are a row as they stand: the table, its row and its key.
_COPIED: dict[type[Event], tuple[str, type[Struct], tuple[str, ...]]] = {
    ModelAnswered: ("model_replies", Reply, ("token", "work")),
    BatchSubmitted: ("model_batches", Batch, ("batch",)),
    BatchCollected: ("collected_batches", Collected, ("batch",)),
}
_COPIES = {kind: Table(name, row, *key) for kind, (name, row, key) in _COPIED.items()}


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    rows: list[Row] = []
    for envelope in envelopes:
        rows += _rows(envelope)
        # These two remove rows, so all that came before them is stored first.
        if isinstance(event := envelope.event, AgentErased | TrafficImported):
            await _store(connection, rows)
            await _remove(connection, event)
            rows = []
    await _store(connection, rows)
    await _copy(connection, envelopes)
    if inputs := [envelope.seq for envelope in envelopes if _is_input(envelope.event)]:
        await connection.execute("update content_inputs set seq = $1", inputs[-1])


def _rows(envelope: Envelope) -> Iterable[Row]:
    match e := envelope.event:
        case TextWritten() | AgentTextWritten():
            return [Text(_page(e), e.token, e.at.astimezone(UTC).date(), e.writing)]
        case TextHeld() | AgentTextHeld():
            return [Held(_page(e), e.token, e.writing, e.unsupported)]
        case TextRejected() | AgentTextRejected():
            return [Rejection(_page(e), e.digest, e.at)]
        case BatchSubmitted():
            return [Batched(page, e.token, e.batch, basis) for page, basis in e.pages.items()]
        case TextPinned() | AgentTextPinned():
            return [Pin(_page(e), e.received, e.pinned)]
        case RewriteOrdered():
            return [Rewrite(e.page, envelope.seq)]
        case AgentResearched():
            return [Research(_page(e), e.token, e.identity, e.findings)]
        case TrafficImported():
            return [Traffic(v.page, e.at, v.clicks, v.impressions) for v in e.pages]
    return []


async def _store(connection: Connection, rows: list[Row]) -> None:
    for kind, (_, newest) in _PAGE_TABLES.items():
        in_order = sorted((r for r in rows if type(r) is kind), key=lambda r: getattr(r, newest))
        await _TABLES[kind].store(connection, {row.page: row for row in in_order}.values())
    rejections = {(row.page, row.digest): row for row in rows if isinstance(row, Rejection)}
    await _REJECTIONS.store(connection, rejections.values())


async def _copy(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    for kind, (_, row, key) in _COPIED.items():
        events = {attrgetter(*key)(e.event): e.event for e in envelopes if type(e.event) is kind}
        rows = (msgspec.convert(event, row, from_attributes=True) for event in events.values())
        await _COPIES[kind].store(connection, rows)


async def _remove(connection: Connection, event: AgentErased | TrafficImported) -> None:
    if isinstance(event, TrafficImported):
        await connection.execute("delete from traffic where imported_at < $1", event.at)
        return
    for name in ("rejections", *(name for name, _ in _PAGE_TABLES.values())):
        await connection.execute(f"delete from {name} where page = $1", _page(event))


def _page(event: PageEvent | Personal) -> str:
    return event.page if isinstance(event, PageEvent) else page_key("agent", event.agent)


def _is_input(event: Event | None) -> bool:
    if event is None or isinstance(event, ModelOutput):
        return False
    return event.changes_export or isinstance(event, RewriteOrdered | TrafficImported | BatchEvent)
