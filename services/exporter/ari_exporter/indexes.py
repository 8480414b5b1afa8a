"""The files that list pages: state pages, indexes, the search index, redirects and sitemaps."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain, islice

import msgspec

from ari_common.model import format
from ari_common.model.format import Content, Redirect, StatePage, SuburbEntry
from ari_common.model.places import STATES
from ari_common.pages.assembly import POWERED_BY_DOMAIN
from ari_common.runtime.settings.export import ExportSettings
from ari_common.text import counted
from ari_exporter.catalogue import Catalogue
from ari_exporter.search_engines import url_of

# A name, and the parts of its bytes.
File = tuple[str, Iterable[bytes]]

URLS_IN_A_SITEMAP = 50_000
_BROADEST_FIRST = list(reversed(format.PAGES))


def state_pages(catalogue: Catalogue) -> list[StatePage]:
    by_state: dict[str, list[SuburbEntry]] = {}
    for line in catalogue.lines("suburbs", "entry"):
        suburb = msgspec.json.decode(line, type=SuburbEntry)
        by_state.setdefault(suburb.state, []).append(suburb)
    attribution = POWERED_BY_DOMAIN if catalogue.has_attribution else None
    return [
        StatePage(
            id=code,
            slug=code.lower(),
            name=STATES[code],
            content=Content(_state_text(code, suburbs), "fallback"),
            updated_on=None,
            lastmod=max(filter(None, (suburb.lastmod for suburb in suburbs)), default=None),
            attribution=attribution,
            suburb_count=len(suburbs),
            suburbs=suburbs,
        )
        for code, suburbs in by_state.items()
    ]


def _state_text(code: str, suburbs: list[SuburbEntry]) -> str:
    state = f"the {STATES[code]}" if code in ("ACT", "NT") else STATES[code]
    return (
        f"This directory lists real-estate agencies and agents for "
        f"{counted(len(suburbs), 'suburb')} in {state}."
    )


def files(catalogue: Catalogue, settings: ExportSettings) -> Iterator[File]:
    for section in format.PAGES:
        yield f"{section}.json", _array(catalogue.lines(section, "entry"))
    searchable = (catalogue.lines(section, "search") for section in _BROADEST_FIRST)
    yield "search.json", _array(chain.from_iterable(searchable))
    yield "redirects.json", _array(map(msgspec.json.encode, _redirects(catalogue)))
    if settings.base_url:
        yield from _sitemaps(catalogue, settings, settings.base_url.rstrip("/"))


def _array(lines: Iterable[bytes]) -> Iterator[bytes]:
    yield b"["
    for number, line in enumerate(lines):
        yield (b",\n" if number else b"\n") + line
    yield b"\n]\n"


def _redirects(catalogue: Catalogue) -> list[Redirect]:
    redirects = (
        Redirect(f"/{section}/{former}", f"/{section}/{slug}")
        for (section, slug), former_slugs in catalogue.former_slugs().items()
        for former in former_slugs
    )
    return sorted(redirects, key=lambda redirect: redirect.source)


def _sitemaps(catalogue: Catalogue, settings: ExportSettings, base_url: str) -> Iterator[File]:
    """All at the top, since a sitemap may list only what is under its own folder."""
    maps = []
    for section in _BROADEST_FIRST:
        addresses, number = catalogue.addresses(section), 0
        while chunk := list(islice(addresses, URLS_IN_A_SITEMAP)):
            name = f"sitemap-{section}-{(number := number + 1)}.xml"
            urls = ((url_of(settings, section, slug) or "", lastmod) for slug, lastmod in chunk)
            yield name, _xml("urlset", "url", urls)
            maps.append((f"{base_url}/{name}", max(lastmod or "" for _, lastmod in chunk)))
    if maps:
        yield "sitemap.xml", _xml("sitemapindex", "sitemap", maps)


def _xml(root: str, item: str, urls: Iterable[tuple[str, str | None]]) -> Iterator[bytes]:
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n'
    yield f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'.encode()
    for url, lastmod in urls:
        when = f"<lastmod>{lastmod}</lastmod>" if lastmod else ""
        yield f"<{item}><loc>{escape(url)}</loc>{when}</{item}>\n".encode()
    yield f"</{root}>\n".encode()
