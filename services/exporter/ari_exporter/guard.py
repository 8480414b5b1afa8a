"""Refuses an export that would harm the site, until the operator agrees to it."""

from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

import msgspec
import structlog
from msgspec import Struct, structs

from ari_common.errors import AriError
from ari_common.model.events import LogCreated
from ari_common.model.losses import is_large_share
from ari_common.runtime.database import Connection
from ari_common.runtime.service import Context
from ari_common.text import counted
from ari_exporter import releases
from ari_exporter.provenance import Loss, PageId, Provenance
from ari_exporter.releases import Published, Release
from ari_exporter.sql import SQL
from ari_exporter.threads import in_thread

logger = structlog.get_logger()

# The ids in each section.
Selection = Mapping[str, Container[str]]

# Long enough to add up a slow leak, and too short for ordinary turnover to reach the limit.
LOSSES_COUNT_FOR = timedelta(days=90)
_IDS_SHOWN = 10
_STANDS = "The last export stands, less any page that has been erased or hidden."
_IF_LOST = (
    "If a source was at fault, import its file again, or fetch again with `ari override`. If the "
    "loss is meant, run `ari export --force`."
)


def is_too_much(lost: Sequence[Published | Loss], published: int, max_loss: float) -> bool:
    """One agency closing is never too much, however many agents and suburbs go with it."""
    agencies = {page.agency for page in lost} - {None}
    return len(agencies) != 1 and is_large_share(len(lost), published, max_loss)


def require_own_folder(context: Context) -> None:
    """A new log knows nothing of the site's pages, nor of who asked to be left out of them."""
    root = context.settings.exports.resolve()
    last = releases.current(root)
    if last and not last.provenance.is_related_to(context.log.created):
        raise AriError(
            f"The export in {root} was made from another log, and is untouched. Check ARI_HOME "
            f"(now {context.settings.home}), ARI_NATS_URL and ARI_EXPORT_DIR. If the log was lost, "
            "`ari restore` loads a backup. To replace that export with this log's, forgetting who "
            "was erased or hidden, run `ari export --force`."
        )


@dataclass(frozen=True)
class Comparison:
    """Of the last release with the pages selected for the next."""

    context: Context
    connection: Connection
    last: Release
    selection: Selection

    async def checked(self, next: Provenance) -> Provenance:
        """`next`, with what it must remember from before."""
        before, log = self.last.provenance, self.context.log.created
        removed = before.sources_removed_by(log)
        forgotten = _forgotten(before, log).difference(next.withdrawn)
        _refuse_to_republish(forgotten, self.selection)
        if before.is_from(log):
            removed = set(await self.connection.fetchval(SQL["agreed_since"], before.agreed))
        losses = await self._losses([] if removed else before.losses, removed)
        if not removed:
            _refuse_to_lose_sales(before.sales, next.sales, self.context.settings.export.max_loss)
        return structs.replace(next, losses=losses, forgotten=sorted(forgotten))

    async def _losses(self, earlier: list[Loss], removed: set[str]) -> list[Loss]:
        today, max_loss = self.context.clock().date(), self.context.settings.export.max_loss
        published = await in_thread(_pages_of, self.last)
        gone = [page for page in published if not self._is_selected((page.section, page.id))]
        if removed:
            gone = await in_thread(lambda: [p for p in gone if not _credits(self.last, p, removed)])
        meant = set(map(tuple, await self.connection.fetch(SQL["meant_to_go"]))) if gone else set()

        def counts(loss: Loss) -> bool:
            is_meant = meant & {(loss.section, loss.id), ("agencies", loss.agency)}
            is_back = self._is_selected((loss.section, loss.id))
            return not (is_meant or is_back) and today - loss.on < LOSSES_COUNT_FOR

        old = list(filter(counts, earlier))
        new = list(filter(counts, (Loss(p.section, p.id, p.agency, today) for p in gone)))
        if new and is_too_much(old + new, len(published) + len(old), max_loss):
            raise AriError(_too_much(len(new), len(published), [x.on for x in old], max_loss))
        return old + new if max_loss < 1 else []

    def _is_selected(self, page: PageId) -> bool:
        return page[1] in self.selection[page[0]]


class _Credit(Struct):
    source: str


class _Credited(Struct):
    attributions: list[_Credit] = []


def _credits(release: Release, page: Published, sources: set[str]) -> bool:
    named = set[str]()
    with suppress(FileNotFoundError, msgspec.DecodeError):
        credited = release.read(f"{page.section}/{page.slug}.json", _Credited)
        named = {credit.source for credit in credited.attributions}
    return bool(named & sources)


def _pages_of(release: Release) -> list[Published]:
    try:
        return list(release.pages())
    except (FileNotFoundError, msgspec.DecodeError) as error:
        logger.warning("cannot compare with the last export", problem=str(error))
        return []


def _forgotten(before: Provenance, log: LogCreated) -> set[PageId]:
    """Pages that were withdrawn, which this log may not know."""
    knows = before.is_from(log) or before.sources_removed_by(log)
    return {*before.forgotten, *([] if knows else before.withdrawn)}


def _refuse_to_republish(forgotten: set[PageId], selection: Selection) -> None:
    if pages := sorted((section, id) for section, id in forgotten if id in selection[section]):
        shown = ", ".join(f"{section}/{id}" for section, id in pages[:_IDS_SHOWN])
        raise AriError(
            f"This export would publish {counted(len(pages), 'page')} that had been erased, hidden "
            f"or opted out before the restore: {shown}{', ...' * (len(pages) > _IDS_SHOWN)}. "
            f"{_STANDS} Use `ari erase` or `ari hide` again, or publish with `ari export --force`."
        )


def _refuse_to_lose_sales(before: int, now: int, max_loss: float) -> None:
    """A file that was cut short can take most of the sales away, and leave every page."""
    if is_large_share(before - now, before, max_loss):
        raise AriError(
            f"This export would lose {before - now:,} of the {counted(before, 'sale')} behind the "
            f"last one, more than the {max_loss:.0%} that ARI_EXPORT_MAX_LOSS allows. {_STANDS} "
            f"{_IF_LOST}"
        )


def _too_much(lost: int, published: int, earlier: list[date], max_loss: float) -> str:
    also = f" on top of {len(earlier):,} lost since {min(earlier)}," if earlier else ""
    return (
        f"This export would lose {lost:,} of the {counted(published, 'page')} now published,{also} "
        f"more than the {max_loss:.0%} that ARI_EXPORT_MAX_LOSS allows. {_STANDS} {_IF_LOST}"
    )


async def require_compared(connection: Connection) -> None:
    if await connection.fetchval(SQL["has_strangers"]):
        raise AriError(
            "New records wait for processor to compare them, since they may be of someone who is "
            "erased or hidden. The last export stands."
        )
