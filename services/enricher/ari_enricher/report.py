"""The state of the directory's text, for `ari content`."""

from collections import Counter
from datetime import datetime

from msgspec import Struct

from ari_common.model.facts import SECTION_OF, facts_of, key_of, kind_of
from ari_common.model.format import AgentPage
from ari_common.pages.stored import Stored, stored_for
from ari_common.pages.texts import PageTexts
from ari_common.runtime.database import Connection
from ari_common.runtime.ledger.work import DEAD
from ari_common.runtime.settings import Settings
from ari_enricher import models
from ari_enricher.money import MILLION, obstacle
from ari_enricher.needs import NeedFinder, can_be_researched
from ari_enricher.survey import SQL, Entry, model_budget, survey

TIERS = ("seeded", "fallback", "generated")
UPGRADES = (
    "current",
    "held",
    "rejected",
    "queued",
    "in_batch",
    "awaiting_facts",
    "failed",
    "pinned",
)
RESEARCH = ("pending", "complete", "skipped", "failed")


class Spend(Struct):
    """Money is in dollars. The counts are for all time."""

    today: float
    daily_cap: float
    total: float
    replies: int
    input_tokens: int
    output_tokens: int
    searches: int


class TextCounts(Struct):
    """Of a model's texts: those that were published at once, and those that were held."""

    written: int
    held: int

    def __sub__(self, earlier: "TextCounts") -> "TextCounts":
        return TextCounts(self.written - earlier.written, self.held - earlier.held)


class Report(Struct):
    """`model` is None if none is configured, and `research` if it is off and has found nothing."""

    model: str | None
    paused: str | None
    tiers: dict[str, dict[str, int]]
    upgrades: dict[str, int]
    research: dict[str, int] | None
    rejections: dict[str, int]
    spend: Spend


async def text_counts(connection: Connection) -> TextCounts:
    [counts] = await connection.fetch(SQL["texts_written"])
    return TextCounts(**counts)


async def report(connection: Connection, settings: Settings, now: datetime) -> Report:
    model = models.name(settings.model) if settings.model.is_configured else None
    tally = await _tally(connection, settings, model or "")
    budget = await model_budget(connection, now)
    pause = budget.health.pause(now) if budget else None
    usage = dict((await connection.fetch(SQL["usage"]))[0])
    total, today = usage.pop("cost") / MILLION, budget.money / MILLION if budget else 0
    shows_research = settings.model.research or tally["research", "complete"]
    return Report(
        model=model,
        paused=pause.reason if pause else obstacle(settings.model),
        tiers={name: {t: tally[kind, t] for t in TIERS} for kind, name in SECTION_OF.items()},
        upgrades={status: tally["upgrade", status] for status in UPGRADES},
        research={s: tally["research", s] for s in RESEARCH} if shows_research else None,
        rejections={row[0]: row[1] for row in await connection.fetch(SQL["rejections"])},
        spend=Spend(today, settings.model.daily_dollars, total, **usage),
    )


async def _tally(
    connection: Connection, settings: Settings, model: str
) -> Counter[tuple[str, str]]:
    texts, tally = PageTexts(settings), Counter[tuple[str, str]]()
    async for entries in survey(connection, settings, NeedFinder(texts.templates, model, True)):
        found = await stored_for(connection, [key_of(entry.page) for entry in entries])
        for entry in entries:
            stored = found[key_of(entry.page)]
            tally[kind_of(entry.page), texts.content(entry.page, stored).tier] += 1
            tally["upgrade", upgrade_status(entry, stored)] += 1
            tally["research", research_status(entry) or ""] += 1
    return tally


def upgrade_status(entry: Entry, stored: Stored) -> str:
    if entry.status.pinned:
        return "pinned"
    facts = facts_of(entry.page)
    if stored.awaiting_review(facts):
        return "held"
    if entry.status.is_in_batch:
        return "in_batch"
    met = "current" if stored.live(facts) else "rejected"
    waiting = "awaiting_facts" if entry.awaited else "queued"
    return {"met": met, "open": waiting}.get(_progress(entry, "text"), "failed")


def research_status(entry: Entry) -> str | None:
    if not isinstance(entry.page, AgentPage):
        return None
    progress = _progress(entry, "research") if can_be_researched(entry.page) else "held"
    return {"met": "complete", "open": "pending", "held": "skipped", "dead": "failed"}[progress]


def _progress(entry: Entry, kind: str) -> str:
    for need, known in entry.needs:
        if need.kind == kind:
            if known and known.held:
                return "held"
            is_dead = known and known.state in DEAD and known.args["basis"] == need.basis
            return "dead" if is_dead else "open"
    return "met"
