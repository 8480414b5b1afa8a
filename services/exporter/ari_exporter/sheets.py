"""A page as the bytes of its file, with its card for the catalogue."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from ari_common.model import format
from ari_common.model.format import AgencyPage, AgentPage, Page, SearchEntry, SuburbPage
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter.catalogue import Card
from ari_exporter.search_engines import finish
from ari_exporter.selection import Selection, unlink_others


class Sheet(NamedTuple):
    card: Card
    data: bytes


def selected_sheets(
    section: str,
    pages: Iterable[tuple[Page, Sequence[str]]],
    selection: Selection,
    settings: ExportSettings,
) -> list[Sheet]:
    """Each page comes with its former slugs."""
    sheets = []
    for page, former_slugs in pages:
        if page.id in selection[section]:
            unlink_others(page, selection)
            sheets.append(sheet_of(section, page, former_slugs, settings))
    return sheets


def sheet_of(
    section: str, page: Page, former_slugs: Sequence[str], settings: ExportSettings
) -> Sheet:
    finish(page, section, settings)
    data = as_json(page)
    card = Card(
        section,
        page.id,
        page.slug,
        md5_of(data),
        _agency_of(page),
        page.lastmod.isoformat() if page.lastmod else None,
        page.indexable,
        page.attribution is not None,
        msgspec.json.encode(msgspec.convert(page, format.ENTRIES[section], from_attributes=True)),
        msgspec.json.encode(SearchEntry(f"/{section}/{page.slug}", page.name, _detail(page))),
        " ".join(former_slugs),
        page.content.tier,
    )
    return Sheet(card, data)


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n"


def md5_of(data: bytes) -> str:
    """It is what a bucket knows a file by."""
    return hashlib.md5(data, usedforsecurity=False).hexdigest()


def _agency_of(page: Page) -> str | None:
    if isinstance(page, AgentPage):
        return page.agency.id
    return page.id if isinstance(page, AgencyPage) else None


def _detail(page: Page) -> str:
    match page:
        case AgentPage():
            return page.agency.name
        case AgencyPage():
            return " ".join(filter(None, (page.suburb, page.state)))
        case SuburbPage():
            return " ".join(filter(None, (page.state, page.postcode)))
    return page.id
