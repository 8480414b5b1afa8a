"""The files that list pages: indexes, the search index, redirects and sitemaps."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from io import BytesIO
from sys import intern

import msgspec
from msgspec import Struct

from ari_common.model import format
from ari_common.model.format import Page, Redirect, SearchEntry
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter.releases import File
from ari_exporter.sections import SECTIONS
from ari_exporter.sections.section import url_of

URLS_IN_A_SITEMAP = 50_000
_BROADEST_FIRST = list(reversed(SECTIONS))


class Line(Struct, order=True, gc=False):
    """All that is kept of a page once it is written, since a nation's pages would not fit."""

    slug: str
    lastmod: str
    indexable: bool
    entry: bytes
    name: str
    detail: str


Lines = Mapping[str, list[Line]]


def line_for(section: str, page: Page) -> Line:
    entry = msgspec.convert(page, format.ENTRIES[section], from_attributes=True)
    lastmod, detail = intern(str(page.lastmod or "")), intern(SECTIONS[section].detail(page))
    return Line(page.slug, lastmod, page.indexable, msgspec.json.encode(entry), page.name, detail)


def files(
    lines: Lines, redirects: Iterable[Redirect], settings: ExportSettings, sitemaps: Iterable[str]
) -> Iterator[File]:
    """`sitemaps` are the names of those that are already written."""
    lines = {section: sorted(lines[section]) for section in _BROADEST_FIRST}
    for section in lines:
        yield f"{section}.json", _array(line.entry for line in lines[section])
    names = (SearchEntry(f"/{s}/{x.slug}", x.name, x.detail) for s in lines for x in lines[s])
    yield "search.json", _array(map(msgspec.json.encode, names))
    slugs = {section: {line.slug for line in lines[section]} for section in lines}
    kept = sorted((r for r in redirects if _leads_to(r, slugs)), key=lambda r: r.source)
    yield "redirects.json", _array(map(msgspec.json.encode, kept))
    if settings.base_url:
        yield from _sitemaps(lines, settings, settings.base_url.rstrip("/"), sitemaps)


def _leads_to(redirect: Redirect, slugs: Mapping[str, set[str]]) -> bool:
    _, section, slug = redirect.target.split("/")
    return slug in slugs[section]


def _array(lines: Iterable[bytes]) -> bytes:
    body = BytesIO()
    body.write(b"[")
    for number, line in enumerate(lines):
        body.write(b",\n" + line if number else b"\n" + line)
    body.write(b"\n]\n")
    return body.getvalue()


def _sitemaps(
    lines: Lines, settings: ExportSettings, base_url: str, others: Iterable[str]
) -> Iterator[File]:
    """All at the top, since a sitemap may list only what is under its own folder."""
    maps = []
    for section in lines:
        indexable = [line for line in lines[section] if line.indexable]
        for number, start in enumerate(range(0, len(indexable), URLS_IN_A_SITEMAP), 1):
            some = indexable[start : start + URLS_IN_A_SITEMAP]
            urls = ((url_of(settings, section, line.slug) or "", line.lastmod) for line in some)
            name, data = sitemap(section, number, urls)
            yield name, data
            maps.append((f"{base_url}/{name}", max(line.lastmod for line in some)))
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
