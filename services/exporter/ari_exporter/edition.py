"""What one snapshot of the tables would publish: which pages, and what each is made from."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import get_args

import polars as pl
from msgspec import structs

from ari_common.model.events.content import page_key
from ari_common.model.facts import SECTION_OF, key_of
from ari_common.model.format import Page, Redirect, Tier
from ari_common.nesting import KEY, Fingerprints
from ari_common.pages import SECTIONS
from ari_common.pages.assembly import Batch
from ari_common.pages.directory import PAGES_AT_A_TIME, Directory
from ari_common.pages.scope import is_limited, places_in_scope
from ari_common.pages.stored import Stored, stored_fingerprints, stored_for
from ari_common.pages.texts import PageTexts
from ari_common.runtime.database import Connection
from ari_common.runtime.settings import Settings
from ari_exporter.making import Maker, Recipe
from ari_exporter.provenance import shaping
from ari_exporter.sql import SQL
from ari_exporter.threads import Caller, in_thread

_KIND_OF = {section: kind for kind, section in SECTION_OF.items()}
_TIERS: tuple[str, ...] = get_args(Tier)


@dataclass(frozen=True)
class _Written:
    """Gives a batch's pages with their text, in any process."""

    batch: Batch
    texts: PageTexts
    stored: Mapping[str, Stored]

    def __call__(self) -> list[Page]:
        self.texts.add(self.stored, pages := self.batch.pages())
        return pages

    def are_below(self, tier: str) -> list[tuple[bool]]:
        """A pinned page is never upgraded, so it would be held back for ever."""
        pinned = {key for key, stored in self.stored.items() if stored.pinned}
        too_low = _TIERS[: _TIERS.index(tier)]
        return [(p.content.tier in too_low and key_of(p) not in pinned,) for p in self()]


@dataclass
class Edition:
    """`selection` has the ids that the settings let out, and `held` the rest, by section.

    Its methods are for a thread that works for the task that read it.
    """

    connection: Connection
    directory: Directory
    texts: PageTexts
    stored: dict[str, int]
    former_addresses: list[tuple[str, str, str]]
    caller: Caller = field(default_factory=Caller)
    selection: dict[str, set[str]] = field(default_factory=dict)
    held: dict[str, set[str]] = field(default_factory=dict)
    _fingerprints: Fingerprints = field(default_factory=Fingerprints)

    @classmethod
    async def read(cls, connection: Connection, settings: Settings, maker: Maker) -> "Edition":
        """`connection` must stay in its snapshot for as long as this is used."""
        texts = PageTexts(settings)
        scope = await places_in_scope(connection, settings) if is_limited(settings) else None
        directory = await Directory.read(connection, settings, memos=maker.memos)
        stored = await stored_fingerprints(connection)
        former = list(map(tuple, await connection.fetch(SQL["former_addresses"])))
        edition = cls(connection, directory, texts, stored, former)
        await in_thread(edition._select, scope, maker)
        return edition

    @property
    def as_of(self) -> date | None:
        return self.directory.today

    @property
    def shared(self) -> object:
        """All that pages are made from besides their own rows."""
        settings, period, credits = self.directory.shared
        as_said = sorted((name, structs.astuple(credit)) for name, credit in credits.items())
        return shaping(settings), period, as_said, self.texts.fingerprint

    @property
    def redirects(self) -> list[Redirect]:
        ids = pl.Series([id for _, id, _ in self.former_addresses], dtype=pl.Categorical)
        slugs = {
            (section, row["id"]): row.get("slug", row["id"])
            for section, rows in self.directory.sections.items()
            for row in rows.frame.filter(rows.keys.is_in(ids.implode())).iter_rows(named=True)
        }
        return [
            Redirect(f"/{section}/{former}", f"/{section}/{slugs[section, id]}")
            for section, id, former in self.former_addresses
            if slugs.get((section, id), former) != former
        ]

    def fingerprints(self, section: str) -> pl.DataFrame:
        """Of each page that is not held back."""
        own = self._fingerprints.of(self.directory.sections[section])
        own = own.filter(~pl.col(KEY).is_in(list(self.held.get(section, ()))))
        texts = pl.Series(self._keys(section, own[KEY].to_list()), dtype=pl.String)
        texts = texts.replace_strict(self.stored, default=0, return_dtype=pl.Int64)
        return own.with_columns(pl.col("fingerprint") ^ texts.hash())

    def pages(self, section: str, ids: pl.Series) -> Iterator[_Written]:
        for batch in self.directory.batches(section, ids.to_list()):
            keys = [key for key in self._keys(section, batch.ids) if key in self.stored]
            stored = self.caller.ask(stored_for(self.connection, keys)) if keys else {}
            yield _Written(batch, self.texts, stored)

    def _keys(self, section: str, ids: list[str]) -> list[str]:
        return [page_key(_KIND_OF[section], id) for id in ids]

    def _select(self, scope: Mapping[str, set[str]] | None, maker: Maker) -> None:
        """An agent goes only with their agency."""
        ids = {section: self.directory.ids(section) for section in SECTIONS}
        chosen = {s: ids[s] - self._below_tier(s, maker) for s in SECTIONS}
        for section, allowed in (scope or {}).items():
            chosen[section] &= allowed
        chosen["agents"] &= self.directory.agents_at(chosen["agencies"])
        self.selection, self.held = chosen, {s: ids[s] - chosen[s] for s in SECTIONS}
        if any(self.held.values()):
            self._fingerprints = Fingerprints(partial(_mentions_of, self.held))

    def _below_tier(self, section: str, maker: Maker) -> set[str]:
        name, tier = f"tiers.{section}", self.directory.shared.settings.export.min_tier
        if tier == _TIERS[0]:
            maker.memos.forget(name)
            return set()

        def tasks(ids: pl.Series) -> Iterator[Callable[[], list[tuple[bool]]]]:
            return (partial(some.are_below, tier) for some in self.pages(section, ids))

        recipe = Recipe(name, {"is_below": pl.Boolean}, tasks, PAGES_AT_A_TIME, self.shared)
        return set(maker.make(recipe, self.fingerprints(section)).filter("is_below")[KEY])


def _mentions_of(held: Mapping[str, set[str]], frame: pl.DataFrame) -> list[pl.Expr]:
    """A page loses its links to those that are held back. Any id may be of one, in any section."""
    ids = [name for name in frame.columns if name == "id" or name.endswith("_id")]
    return [
        pl.col(name).is_in(list(some)).alias(f"{name} is of held {section}")
        for name in ids
        for section, some in held.items()
    ]
