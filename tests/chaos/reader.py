"""Reads the export and the site again and again while they are being replaced."""

import json
from contextlib import suppress

from ari_common.model.events.content import page_key
from ari_common.model.facts import SECTION_OF


class ExportReader:
    """`agents`, `agents_with_text` and pages' `names` are all that it has ever found.

    `permits` and the pages `without_text` are those of the last release.
    """

    def __init__(self, current):
        self.agents, self.may_go, self.problems = set(), set(), set()
        self.agents_with_text, self.without_text, self.names = set(), set(), {}
        self.permits = []
        self.releases = 0
        self._current = current
        self._checked, self._site, self._whole = None, current.with_name("site"), set()

    def look(self):
        self._look_at_the_export()
        self._look_at_the_site()

    def on_the_site(self):
        """The ids of its agents. A page that only forwards has no heading."""
        pages = self._site.glob("agents/*/index.html")
        with suppress(FileNotFoundError):  # One has just been removed.
            return {p.parent.name.rpartition("-")[2] for p in pages if b"<h1>" in p.read_bytes()}
        return set()

    def _look_at_the_site(self):
        with suppress(FileNotFoundError):  # A page has just been removed.
            for page in self._site.glob("[!.]*/*/index.html"):
                if (state := (page, page.stat().st_mtime_ns)) not in self._whole:
                    if not page.read_bytes().endswith(b"</html>\n"):
                        self.problems.add(f"{page.relative_to(self._site)} was cut short")
                    self._whole.add(state)

    def _look_at_the_export(self):
        release = self._current.resolve()
        try:
            if not self.releases and not self._current.exists():
                return
            if (state := self._state_of(release)) != self._checked:
                self._read_directory(release)
                self._read_parcels(release)
                self._checked, self.releases = state, self.releases + 1
        except (OSError, ValueError) as problem:
            # A release that has been replaced may be taken from under a slow reader.
            if self._current.resolve() == release:
                self.problems.add(str(problem))

    def _state_of(self, release):
        return release, {path.name: path.stat().st_mtime_ns for path in release.iterdir()}

    def _read_directory(self, release):
        counts, pages = _load(release, "manifest")["counts"], {}
        for kind, section in SECTION_OF.items():
            found = _pages(release, section)
            if len(found) != counts[section]:
                raise ValueError(f"{len(found)} {section}, but the manifest has {counts[section]}")
            pages |= {(kind, page["id"]): page for page in found}
        self.names |= {page_key(*key): page["name"] for key, page in pages.items()}
        self.without_text = {key for key, page in pages.items() if not _has_text(page)}
        agents = {id for kind, id in pages if kind == "agent"}
        if lost := self.agents - agents - self.may_go:
            raise ValueError(f"{len(lost)} agents have lost their pages")
        self.agents |= agents
        with_text = {id for id in agents if ("agent", id) not in self.without_text}
        if lost := (self.agents_with_text & agents) - with_text:
            raise ValueError(f"{len(lost)} agents have lost their text")
        self.agents_with_text |= with_text

    def _read_parcels(self, release):
        pages = _pages(release, "parcels") if (release / "parcels.json").exists() else []
        before, self.permits = (
            self.permits,
            sorted(
                (page["name"], permit["number"], permit["status"] or "")
                for page in pages
                for permit in page["permits"]
            ),
        )
        if lost := {number for _, number, _ in before} - {number for _, number, _ in self.permits}:
            raise ValueError(f"{len(lost)} permits have left the export")


def _load(release, name):
    return json.loads((release / f"{name}.json").read_bytes())


def _pages(release, section):
    index = _load(release, section)
    pages = [_load(release, f"{section}/{entry['slug']}") for entry in index]
    if [page["id"] for page in pages] != [entry["id"] for entry in index]:
        raise ValueError(f"a page of {section} is not the one in the index")
    return pages


def _has_text(page):
    """The stand-in names its subject, so text that was put on another's page does not count."""
    return page["content"]["tier"] == "generated" and page["name"] in page["content"]["text"]
