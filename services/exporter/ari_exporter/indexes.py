"""The files that list pages: indexes, the search index, redirects and sitemaps."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import NamedTuple

import msgspec

from ari_common.model import format
from ari_common.model.format import Page, Redirect, SearchEntry
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter.releases import File
from ari_exporter.sections import SECTIONS
from ari_exporter.sections.section import url_of

URLS_IN_A_SITEMAP = 50_000
_BROADEST_FIRST = list(reversed(SECTIONS))


class Line(NamedTuple):
    """All that is kept of a page once it is written."""

    slug: str
    lastmod: str
    indexable: bool
    entry: bytes
    search: bytes


Lines = Mapping[str, list[Line]]


def line_for(section: str, page: Page) -> Line:
    entry = msgspec.convert(page, format.ENTRIES[section], from_attributes=True)
    search = SearchEntry(f"/{section}/{page.slug}", page.name, SECTIONS[section].detail(page))
    encode = msgspec.json.encode
    return Line(page.slug, str(page.lastmod or ""), page.indexable, encode(entry), encode(search))


def files(lines: Lines, redirects: Iterable[Redirect], settings: ExportSettings) -> Iterator[File]:
    lines = {section: sorted(lines[section]) for section in _BROADEST_FIRST}
    for section in lines:
        yield f"{section}.json", _array(line.entry for line in lines[section])
    yield "search.json", _array(line.search for section in lines for line in lines[section])
    paths = {f"/{section}/{line.slug}" for section in lines for line in lines[section]}
    kept = sorted((r for r in redirects if r.target in paths), key=lambda r: r.source)
    yield "redirects.json", _array(map(msgspec.json.encode, kept))
    if settings.base_url:
        yield from _sitemaps(lines, settings, settings.base_url.rstrip("/"))


def _array(lines: Iterable[bytes]) -> bytes:
    body = b",\n".join(lines)
    return b"[\n%b\n]\n" % body if body else b"[\n]\n"


def _sitemaps(lines: Lines, settings: ExportSettings, base_url: str) -> Iterator[File]:
    """All at the top, since a sitemap may list only what is under its own folder."""
    maps = []
    for section in lines:
        indexable = [line for line in lines[section] if line.indexable]
        for number, start in enumerate(range(0, len(indexable), URLS_IN_A_SITEMAP), 1):
            some = indexable[start : start + URLS_IN_A_SITEMAP]
            name = f"sitemap-{section}-{number}.xml"
            urls = ((url_of(settings, section, line.slug) or "", line.lastmod) for line in some)
            yield name, _xml("urlset", "url", urls)
            maps.append((f"{base_url}/{name}", max(line.lastmod for line in some)))
    if maps:
        yield "sitemap.xml", _xml("sitemapindex", "sitemap", maps)


def _xml(root: str, item: str, urls: Iterable[tuple[str, str]]) -> bytes:
    parts = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
    ]
    for url, lastmod in urls:
        when = f"<lastmod>{lastmod}</lastmod>" if lastmod else ""
        parts.append(f"<{item}><loc>{escape(url)}</loc>{when}</{item}>")
    return "\n".join([*parts, f"</{root}>\n"]).encode()
