"""Generated and pinned text, research, traffic, and the model's bills."""

from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime

from msgspec import Struct

from ari_common.model.events import Envelope, Event
from ari_common.model.events.content import (
    AgentResearched,
    AgentTextPinned,
    AgentTextWritten,
    Finding,
    ModelAnswered,
    PageEvent,
    PinnedText,
    RewriteOrdered,
    TextPinned,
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


# For each kind of row, its table and the column whose highest value wins.
_PAGE_TABLES: dict[type[Row], tuple[str, str]] = {
    Text: ("texts", "token"),
    Pin: ("pins", "received"),
    Rewrite: ("rewrites", "seq"),
    Research: ("research", "token"),
    Traffic: ("traffic", "imported_at"),
}
_TABLES = {
    kind: Table(name, kind, "page", newest=newest) for kind, (name, newest) in _PAGE_TABLES.items()
}
REPLIES = Table("model_replies", Reply, "token")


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
    answers = {r.event.token: r.event for r in envelopes if isinstance(r.event, ModelAnswered)}
    await REPLIES.store(connection, map(_reply, answers.values()))
    if inputs := [envelope.seq for envelope in envelopes if _is_input(envelope.event)]:
        await connection.execute("update content_inputs set seq = $1", inputs[-1])


def _rows(envelope: Envelope) -> Iterable[Row]:
    match e := envelope.event:
        case TextWritten() | AgentTextWritten():
            return [Text(_page(e), e.token, e.at.astimezone(UTC).date(), e.writing)]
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


async def _remove(connection: Connection, event: AgentErased | TrafficImported) -> None:
    if isinstance(event, TrafficImported):
        await connection.execute("delete from traffic where imported_at < $1", event.at)
        return
    for name, _ in _PAGE_TABLES.values():
        await connection.execute(f"delete from {name} where page = $1", _page(event))


def _page(event: PageEvent | Personal) -> str:
    return event.page if isinstance(event, PageEvent) else page_key("agent", event.agent)


def _reply(event: ModelAnswered) -> Reply:
    return Reply(*(getattr(event, column) for column in Reply.__struct_fields__))


def _is_input(event: Event | None) -> bool:
    if event is None or isinstance(event, TextWritten | AgentTextWritten | AgentResearched):
        return False
    return event.changes_export or isinstance(event, RewriteOrdered | TrafficImported)
