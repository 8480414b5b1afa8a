"""A release's files about permits. Each is written again only if what it shows has changed."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import polars as pl
from polars import col

from ari_common.frames import Schema
from ari_common.model.permits.format import NAMES
from ari_common.nesting import KEY, Fingerprints, Rows
from ari_common.runtime.copying import copy_out, version_of_table
from ari_common.runtime.database import Connection
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter import checksums
from ari_exporter.drafts import FILE, Draft
from ari_exporter.making import Maker, Recipe, Task, in_batches
from ari_exporter.permits import lists, placing, search, summaries
from ari_exporter.permits.pages import Portal, Writing
from ari_exporter.permits.placing import PLACE
from ari_exporter.permits.public import SQL
from ari_exporter.threads import Caller
from ari_exporter.versions import CODE

# What is kept of a page. `terms` are a list in JSON, and so are the `wheres` of a place's permits,
# in which null repeats the one before.
_LINE = FILE | {"url": pl.String, "entry": pl.String, "terms": pl.String}
PLACE_LINE = _LINE | {"wheres": pl.String}
CONTRACTOR_LINE = _LINE | {"counts": pl.String}
_SHARD_LINE = FILE | {"first": pl.String, "name": pl.String}
# How many of each make a task.
_AT_A_TIME = {"permits": 1000, "places": 250, "contractors": 20, "search": 10}
_ALL = "permit files"
# All that queries.sql reads, but for the portals.
_TABLES = ("permits", "permit_links", "permit_searches")
_OWN = tuple(start for name in NAMES for start in (f"{name}.json", f"{name}/", f"sitemap-{name}-"))


def keep_permit_files(draft: Draft) -> None:
    draft.kept |= _of_permits(draft.inherited)


def _of_permits(checksums: dict[str, str]) -> dict[str, str]:
    return {path: md5 for path, md5 in checksums.items() if path.startswith(_OWN)}


def _digest(files: dict[str, str]) -> str:
    return checksums.digest(checksums.listing(_of_permits(files)))


class PermitFiles:
    """`write` is for a thread that works for the task that made this, in its snapshot."""

    def __init__(self, connection: Connection, settings: ExportSettings, maker: Maker) -> None:
        self._connection, self._settings, self._maker = connection, settings, maker
        self._ask = Caller().ask

    def write(self, draft: Draft) -> None:
        """While no permit changes, all the files are kept without a look at any."""
        memos = self._maker.memos
        if not self._ask(self._connection.fetchval(SQL["has_any"])):
            memos.forget(_ALL, *_AT_A_TIME)
            return
        rows = self._ask(self._connection.fetch(SQL["portals"]))
        portals = {row["portal"]: Portal(*(row[name] for name in Portal._fields)) for row in rows}
        tables = [self._ask(version_of_table(self._connection, table)) for table in _TABLES]
        inputs = CODE, tables, portals, self._settings.base_url, self._settings.permit_fields
        if memos.recall(_ALL, (inputs, _digest(draft.inherited))) is None:
            self._write_all(draft, Writing(str(draft.path), portals, self._settings))
            memos.note(_ALL, (inputs, _digest(draft.kept)), pl.DataFrame({"done": [True]}))
        else:
            keep_permit_files(draft)

    def _write_all(self, draft: Draft, writing: Writing) -> None:
        """Each step keeps only the columns that the next needs, since there may be millions."""
        permits, businesses = placing.with_slugs(self._summaries())
        searched, asked_for = self._frame("parcels"), self._frame("asked_for")
        exact = {id for id, portal in writing.portals.items() if portal.keeps_punctuation}
        placed, moves = placing.placed(permits, asked_for, searched, exact)
        places, placed = lists.in_order(permits, placed, searched)
        permits = permits.drop("permit")
        rows = lists.of_places(permits, places, placed)
        lines = self._pages(draft, "places", rows, writing.places, PLACE_LINE, writing)
        permits = permits.drop("shown_parcel", "rest", "site")
        del rows
        mentions = lists.mentions(permits, lines, placed)
        places = places.select(PLACE).hstack(lines.drop("wheres", "md5"))
        del permits, placed, lines
        rows = lists.of_contractors(mentions, businesses)
        firms = self._pages(
            draft, "contractors", rows, writing.contractors, CONTRACTOR_LINE, writing
        )
        del rows
        draft.write(lists.files(places, firms, mentions, moves))
        places = places.select("path", "terms")
        rows = lists.of_shards(places, firms, mentions)
        del places, mentions
        shards = self._pages(draft, "search", rows, writing.shards, _SHARD_LINE, writing)
        draft.write([search.index(shards.select("first", "name").iter_rows())])

    def _summaries(self) -> pl.DataFrame:
        labels, size = self._settings.permit_fields, _AT_A_TIME["permits"]

        def tasks(ids: pl.Series) -> Iterator[Task]:
            for some in in_batches(ids, size):
                rows = self._ask(self._connection.fetch(SQL["permits"], some))
                yield partial(summaries.summaries, list(map(dict, rows)), labels)

        stored = self._frame("fingerprints").rename({"permit": KEY})
        # Those at one address come together, so that it is read once.
        stored = stored.sort("street").drop("street")
        stored = stored.with_columns(col("fingerprint").reinterpret(signed=False))
        recipe = Recipe("permits", summaries.SUMMARY, tasks, size, labels)
        return self._maker.make(recipe, stored).rename({KEY: "permit"})

    def _pages(
        self,
        draft: Draft,
        name: str,
        rows: Rows,
        write: Callable[[bytes], Sequence[Any]],
        gives: Schema,
        writing: Writing,
    ) -> pl.DataFrame:
        def tasks(keys: pl.Series) -> Iterator[Task]:
            return (partial(write, lines) for _, lines in rows.as_json(keys, _AT_A_TIME[name]))

        shared = writing.portals, writing.settings.base_url
        recipe = Recipe(name, gives, tasks, _AT_A_TIME[name], shared)
        return draft.make(self._maker, recipe, Fingerprints().of(rows)).drop(KEY)

    def _frame(self, query: str) -> pl.DataFrame:
        return self._ask(copy_out(self._connection, SQL[query], repeating=("county", "portal")))
