"""Takes erased and hidden pages out of the last release, when a new one cannot be published."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec
from msgspec import structs

from ari_common.model import format
from ari_common.model.format import AgencyPage, AgentPage, Page, Ref, SuburbPage
from ari_common.pages import SECTIONS
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter import releases
from ari_exporter.catalogue import Catalogue, Origin
from ari_exporter.releases import Release
from ari_exporter.selection import Selection
from ari_exporter.sheets import selected_sheets
from ari_exporter.writer import writing

# Matches no stamp and no basis, so the next export makes every page.
_PATCHED = "patched"
_PAGES_AT_A_TIME = 250
_SENTENCE = re.compile(r".+?(?:[.!?](?:\s+|$)|$)", re.DOTALL)


def take_down(
    root: Path, lineage: str, withdrawn: set[tuple[str, str]], settings: ExportSettings
) -> None:
    """`withdrawn` has sections and ids. The older releases go first, which also makes room."""
    releases.prune(root, lineage)
    if (last := releases.current(root)) is None:
        return
    with last.catalogue() as published:
        kept = _without(published, withdrawn)
        if all(len(kept[section]) == published.count(section) for section in SECTIONS):
            return
        former = published.former_slugs()
        # The settings may be the very reason for the refusal, and the pages keep their addresses.
        settings = structs.replace(settings, base_url=last.manifest.base_url)
        with writing(root, lineage, _PATCHED, settings) as writer:
            for section in SECTIONS:
                pages = (
                    (_forgetting(page, kept, withdrawn), former.get((section, page.slug), []))
                    for page in _pages(last, published, section)
                )
                while some := list(islice(pages, _PAGES_AT_A_TIME)):
                    writer.add_pages(selected_sheets(section, some, kept, settings))
            writer.catalogue.add_files(published.parcel_files())
            writer.publish(last.manifest.as_of, Origin(_PATCHED, 0))


def _without(published: Catalogue, withdrawn: set[tuple[str, str]]) -> Selection:
    return {
        section: {
            id
            for id, _, agency in published.pages(section)
            if (section, id) not in withdrawn and ("agencies", agency) not in withdrawn
        }
        for section in SECTIONS
    }


def _pages(release: Release, published: Catalogue, section: str) -> Iterator[Page]:
    for _, slug, _ in published.pages(section):
        data = (release.path / section / f"{slug}.json").read_bytes()
        yield msgspec.json.decode(data, type=format.PAGES[section])


def _forgetting(page: Page, kept: Selection, withdrawn: set[tuple[str, str]]) -> Page:
    """Removes the mentions that are not links. `selected_sheets` removes those that are."""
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
