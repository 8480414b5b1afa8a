"""The last release less its erased and hidden pages, for when the tables cannot be published."""

import re
from collections.abc import AsyncIterator

from ari_common.model import format
from ari_common.model.format import AgencyPage, AgentPage, Page, Redirect, Ref, SuburbPage
from ari_common.model.permits.format import NAMES
from ari_common.pages import SECTIONS
from ari_exporter.releases import File, Release
from ari_exporter.selection import Selection
from ari_exporter.threads import in_batches

_SENTENCE = re.compile(r".+?(?:[.!?](?:\s+|$)|$)", re.DOTALL)


class LastRelease:
    """`withdrawn` has sections and ids."""

    def __init__(self, release: Release, withdrawn: set[tuple[str, str]]) -> None:
        self._release = release
        self._withdrawn = withdrawn
        published = list(release.pages())
        self._kept = [
            page
            for page in published
            if not withdrawn & {(page.section, page.id), ("agencies", page.agency)}
        ]
        self.has_withdrawn_pages = len(self._kept) < len(published)
        self.selection = {
            s: {page.id for page in self._kept if page.section == s} for s in SECTIONS
        }
        self.redirects = release.read("redirects.json", list[Redirect])
        self.as_of = release.manifest.as_of

    def pages(self, section: str) -> AsyncIterator[list[Page]]:
        names = (f"{section}/{page.slug}.json" for page in self._kept if page.section == section)
        read = (self._release.read(name, format.PAGES[section]) for name in names)
        return in_batches(_forgetting(page, self.selection, self._withdrawn) for page in read)

    def permit_files(self) -> AsyncIterator[list[File]]:
        top = self._release.path
        patterns = (p for name in NAMES for p in (f"{name}.json", f"{name}/*", f"sitemap-{name}-*"))
        paths = (path for pattern in patterns for path in top.glob(pattern))
        return in_batches((str(path.relative_to(top)), path.read_bytes()) for path in paths)


def _forgetting(page: Page, kept: Selection, withdrawn: set[tuple[str, str]]) -> Page:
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
    gone = [
        ref.name for section, refs in listed.items() for ref in refs if ref.id not in kept[section]
    ]
    for name in gone:
        page.content.text = without_sentences_naming(name, page.content.text) or page.name
    return page


def without_sentences_naming(name: str, text: str) -> str:
    # A mark stands in for the name, which may have full stops of its own.
    sentences = _SENTENCE.findall(text.replace(name, "\0"))
    return "".join(sentence for sentence in sentences if "\0" not in sentence).strip()
