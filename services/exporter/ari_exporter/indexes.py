"""The files that list pages: indexes, the search index, redirects and sitemaps."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from io import SEEK_END, BytesIO

import msgspec
import polars as pl

from ari_common.model import format
from ari_common.model.format import Page, Redirect, SearchEntry
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter.drafts import FILE
from ari_exporter.files import File, as_line
from ari_exporter.sections import SECTIONS
from ari_exporter.sections.section import url_of

URLS_IN_A_SITEMAP = 50_000
_BROADEST_FIRST = list(reversed(SECTIONS))

# All that is kept of a page once it is written. The last three are JSON.
LINE = FILE | {
    "slug": pl.String,
    "lastmod": pl.Categorical,
    "indexable": pl.Boolean,
    "tier": pl.Categorical,
    "entry": pl.String,
    "search": pl.String,
    "credits": pl.Categorical,
}
Lines = Mapping[str, pl.DataFrame]


def line_for(section: str, page: Page) -> tuple[object, ...]:
    """The part of it that is not about its file."""
    entry = msgspec.convert(page, format.ENTRIES[section], from_attributes=True)
    search = SearchEntry(f"/{section}/{page.slug}", page.name, SECTIONS[section].detail(page))
    own = page.slug, str(page.lastmod or ""), page.indexable, page.content.tier
    return *own, *map(as_line, (entry, search, page.attributions))


def files(
    lines: Lines, redirects: list[Redirect], settings: ExportSettings, sitemaps: Iterable[str]
) -> Iterator[File]:
    """`sitemaps` are the names of those that are already written."""
    lines = {section: lines[section].sort("slug") for section in _BROADEST_FIRST}
    for section in lines:
        yield f"{section}.json", array(lines[section]["entry"])
    yield "search.json", array(pl.concat(some["search"] for some in lines.values()))
    targets = pl.Series([f"{r.target[1:]}.json" for r in redirects], dtype=pl.String).implode()
    paths = {p for some in lines.values() for p in some["path"].filter(some["path"].is_in(targets))}
    kept = sorted((r for r in redirects if f"{r.target[1:]}.json" in paths), key=lambda r: r.source)
    yield "redirects.json", array(pl.Series(map(as_line, kept), dtype=pl.String))
    if settings.base_url:
        yield from _sitemaps(lines, settings, settings.base_url.rstrip("/"), sitemaps)


def array(lines: pl.Series) -> bytes:
    """With no string made in Python, since a nation's list is 40 MB."""
    (text := BytesIO()).write(b"[\n")
    lines.to_frame().write_csv(
        text, include_header=False, quote_style="never", line_terminator=",\n"
    )
    text.seek(-2 if len(lines) else -1, SEEK_END)
    text.write(b"\n]\n")
    return text.getvalue()


def _sitemaps(
    lines: Lines, settings: ExportSettings, base_url: str, others: Iterable[str]
) -> Iterator[File]:
    """All at the top, since a sitemap may list only what is under its own folder."""
    maps = []
    for section in lines:
        indexable = lines[section].filter("indexable").select("slug", "lastmod")
        for number, some in enumerate(indexable.iter_slices(URLS_IN_A_SITEMAP), 1):
            urls = ((url_of(settings, section, slug) or "", day) for slug, day in some.iter_rows())
            name, data = sitemap(section, number, urls)
            yield name, data
            maps.append((f"{base_url}/{name}", max(some["lastmod"].unique())))
    maps += [(f"{base_url}/{name}", "") for name in sorted(others)]
    if maps:
        yield "sitemap.xml", _xml("sitemapindex", "sitemap", maps)


def sitemap(section: str, number: int, urls: Iterable[tuple[str, str]]) -> File:
    """Each address comes with the day that it last changed, or with nothing."""
    return f"sitemap-{section}-{number}.xml", _xml("urlset", "url", urls)


def _xml(root: str, item: str, urls: Iterable[tuple[str, str]]) -> bytes:
    parts = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
    ]
    for url, lastmod in urls:
        when = f"<lastmod>{lastmod}</lastmod>" if lastmod else ""
        parts.append(f"<{item}><loc>{escape(url)}</loc>{when}</{item}>")
    return "\n".join([*parts, f"</{root}>\n"]).encode()
