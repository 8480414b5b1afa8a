"""The last release less its erased and hidden pages, for when the tables cannot be published."""

import re
from collections.abc import Callable, Iterator
from functools import partial

import polars as pl

from ari_common.model import format
from ari_common.model.format import AgencyPage, AgentPage, Page, Redirect, Ref, SuburbPage
from ari_common.nesting import KEY
from ari_common.pages import SECTIONS
from ari_common.pages.directory import PAGES_AT_A_TIME
from ari_exporter.making import in_batches
from ari_exporter.provenance import PageId
from ari_exporter.releases import Release
from ari_exporter.sections.section import Held

_SENTENCE = re.compile(r".+?(?:[.!?](?:\s+|$)|$)", re.DOTALL)


class LastRelease:
    """For a maker with no memos, since these fingerprints say nothing of a page."""

    shared = None

    def __init__(self, release: Release, withdrawn: set[PageId]) -> None:
        self._release = release
        self._withdrawn = withdrawn
        self._slugs: dict[str, list[str]] = {section: [] for section in SECTIONS}
        self.held: dict[str, set[str]] = {section: set() for section in SECTIONS}
        for page in release.pages():
            if withdrawn & {(page.section, page.id), ("agencies", page.agency)}:
                self.held[page.section].add(page.id)
            else:
                self._slugs[page.section].append(page.slug)
        self.redirects = release.read("redirects.json", list[Redirect])
        self.as_of = release.manifest.as_of

    def fingerprints(self, section: str) -> pl.DataFrame:
        slugs = pl.Series(self._slugs[section], dtype=pl.String)
        return pl.DataFrame({KEY: slugs, "fingerprint": slugs.hash()})

    def pages(self, section: str, ids: pl.Series) -> Iterator[Callable[[], list[Page]]]:
        read = partial(_read, self._release, section, self.held, self._withdrawn)
        return (partial(read, some) for some in in_batches(ids, PAGES_AT_A_TIME))


def _read(
    release: Release, section: str, held: Held, withdrawn: set[PageId], slugs: list[str]
) -> list[Page]:
    pages = (release.read(f"{section}/{slug}.json", format.PAGES[section]) for slug in slugs)
    return [_forgetting(page, held, withdrawn) for page in pages]


def _forgetting(page: Page, held: Held, withdrawn: set[PageId]) -> Page:
    """Removes the mentions that are not links. Its section removes those that are."""
    listed: dict[str, list[Ref]] = {}
    match page:
        case AgentPage():
            for post in page.agency_history:
                if ("agencies", post.agency_id) in withdrawn:
                    post.agency_name = None
        case AgencyPage():
            listed = {"agents": [*page.agents]}
        case SuburbPage():
            listed = {"agents": [*page.agents], "agencies": [*page.agencies]}
    gone = [ref.name for section, refs in listed.items() for ref in refs if ref.id in held[section]]
    for name in gone:
        page.content.text = without_sentences_naming(name, page.content.text) or page.name
    return page


def without_sentences_naming(name: str, text: str) -> str:
    # A mark stands in for the name, which may have full stops of its own.
    sentences = _SENTENCE.findall(text.replace(name, "\0"))
    return "".join(sentence for sentence in sentences if "\0" not in sentence).strip()
