"""The one way to make a release: write the pages that have changed, and then the lists."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from functools import partial
from typing import Any, Protocol

import msgspec
import polars as pl

from ari_common import pages
from ari_common.frames import frame_of
from ari_common.model import format
from ari_common.model.format import Manifest, Page, Redirect, SourceCredit, SuburbEntry
from ari_common.model.permits.format import SCHEMAS as PERMIT_SCHEMAS
from ari_common.pages.directory import PAGES_AT_A_TIME
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter import indexes
from ari_exporter.drafts import Draft
from ari_exporter.files import as_json, put
from ari_exporter.making import Maker, Recipe, Task
from ari_exporter.sections import SECTIONS
from ari_exporter.sections.section import Held
from ari_exporter.sections.states import state_pages

_credits = msgspec.json.Decoder(list[SourceCredit]).decode


class Contents(Protocol):
    """What a release's directory is made from. See `Edition`."""

    @property
    def held(self) -> Held: ...

    @property
    def shared(self) -> object: ...

    @property
    def redirects(self) -> list[Redirect]: ...

    @property
    def as_of(self) -> date | None: ...

    def fingerprints(self, section: str) -> pl.DataFrame: ...

    def pages(self, section: str, ids: pl.Series) -> Iterator[Callable[[], list[Page]]]: ...


def write_directory(
    draft: Draft, maker: Maker, contents: Contents, settings: ExportSettings
) -> Manifest:
    """The draft has its permits by now. The manifest lacks its digest."""

    def tasks(section: str, ids: pl.Series) -> Iterator[Task]:
        write = partial(_write, str(draft.path), section, contents.held, settings)
        return (partial(write, some) for some in contents.pages(section, ids))

    lines = {}
    for name in pages.SECTIONS:
        recipe = Recipe(name, indexes.LINE, partial(tasks, name), PAGES_AT_A_TIME, contents.shared)
        lines[name] = draft.make(maker, recipe, contents.fingerprints(name)).drop("_key")
    states = _write(str(draft.path), "states", {}, settings, partial(_states, lines["suburbs"]))
    lines["states"] = draft.keep(frame_of(states, indexes.LINE))
    sitemaps = [name for name in draft.kept if name.startswith("sitemap-")]
    draft.write(indexes.files(lines, contents.redirects, settings, sitemaps))
    has_permits = "counties.json" in draft.kept
    schemas = format.SCHEMAS | (PERMIT_SCHEMAS if has_permits else {})
    draft.write((f"schema/{n}.json", as_json(msgspec.json.schema(s))) for n, s in schemas.items())
    return _manifest(lines, contents.as_of, settings)


def _write(
    folder: str, section: str, held: Held, settings: ExportSettings, some: Callable[[], list[Page]]
) -> list[tuple[Any, ...]]:
    lines = []
    for page in some():
        SECTIONS[section].finish(page, held, settings)
        path = f"{section}/{page.slug}.json"
        lines.append((path, put(folder, path, as_json(page)), *indexes.line_for(section, page)))
    return lines


def _states(suburbs: pl.DataFrame) -> list[Page]:
    credits: dict[str, set[SourceCredit]] = {}
    entries = []
    for entry, credited in suburbs.sort("slug").select("entry", "credits").iter_rows():
        entries.append(suburb := msgspec.json.decode(entry, type=SuburbEntry))
        credits.setdefault(suburb.state, set()).update(_credits(credited))
    return [*state_pages(entries, credits)]


def _manifest(
    lines: Mapping[str, pl.DataFrame], as_of: date | None, settings: ExportSettings
) -> Manifest:
    all = pl.concat(some.select("tier", "credits") for some in lines.values())
    credits: Iterable[list[SourceCredit]] = map(_credits, all["credits"].unique())
    return Manifest(
        as_of=as_of,
        counts={section: lines[section].height for section in pages.SECTIONS},
        tiers=dict(sorted(all["tier"].value_counts().iter_rows())),
        digest="",
        base_url=settings.base_url and settings.base_url.rstrip("/"),
        attributions=sorted({credit for some in credits for credit in some}),
    )
