"""Every file of the site, by its path."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ari.site import assets, permits, templating
from ari.site.phones import phones_in
from ari.site.release import Release
from ari_common.model import format

_GENERAL = ("index.html", "search/index.html", "404.html", "robots.txt", "_redirects")
_PAGE = re.compile(rf"({'|'.join(format.PAGES)})/([\w-]+)/index\.html")
_ON_THE_HOME_PAGE = 12


class Site:
    """`forwarding_pages` puts a page at each old address, for hosts that read no `_redirects`."""

    def __init__(self, export: Path, title: str | None, *, forwarding_pages: bool = True) -> None:
        self.release = Release(export)
        self.manifest = self.release.manifest
        self.forwarded = self.release.redirects if forwarding_pages else {}
        self._templates = templating.environment()
        self._templates.globals |= {
            "site_title": title
            or ("Building Permits" if self.release.is_only_permits else "Agent Directory"),
            "manifest": self.manifest,
            "counties": self.release.counties,
            "is_only_permits": self.release.is_only_permits,
        }

    def paths(self) -> Iterator[str]:
        yield from (*assets.NAMES, *_GENERAL, "search.json", *self.release.sitemaps)
        for section in format.PAGES:
            for entry in self.release.read(f"{section}.json", list[format.Ref]):
                yield f"{section}/{entry.slug}/index.html"
        yield from (f"{source[1:]}/index.html" for source in self.forwarded)
        yield from permits.paths(self.release)

    def file(self, path: str) -> bytes | None:
        if path in assets.NAMES:
            return assets.read(path)
        if path == "search.json" or path in self.release.sitemaps:
            return (self.release.folder / path).read_bytes()
        folder, _, name = path.rpartition("/")
        if name == "index.html" and (target := self.forwarded.get(f"/{folder}")):
            return self._render("redirect.html", target=f"../..{target}/")
        if page := _PAGE.fullmatch(path):
            return self._page(page[1], page[2])
        match path:
            case "index.html" if self.release.is_only_permits:
                return self._render("permits.html", root="./")
            case "index.html":
                return self._home()
            case "search/index.html":
                credits = self.manifest.attributions
                return self._render("results.html", root="../", attributions=credits)
            case "404.html":
                # It is served at any depth, so its links cannot be relative.
                return self._render(path, root=f"{self.release.base_path}/")
            case "robots.txt" | "_redirects":
                return self._render(path, release=self.release)
        return permits.file(self.release, path, self._render)

    def _home(self) -> bytes:
        suburbs = self.release.read("suburbs.json", list[format.SuburbEntry])
        agencies = self.release.read("agencies.json", list[format.AgencyEntry])
        suburbs.sort(key=lambda entry: (-entry.agent_count, -entry.agency_count))
        agencies.sort(key=lambda entry: -entry.agent_count)
        return self._render(
            "home.html",
            root="./",
            states=self.release.read("states.json", list[format.StateEntry]),
            suburbs=suburbs[:_ON_THE_HOME_PAGE],
            agencies=agencies[:_ON_THE_HOME_PAGE],
            attributions=self.manifest.attributions,
        )

    def _page(self, section: str, slug: str) -> bytes | None:
        if not (page := self.release.page(section, slug)):
            return None
        office = self._office_to_call(page)
        shown = {"page": page, "office": office, "attributions": _credits_of(page, office)}
        return self._render(f"{section}.html", root="../../", **shown)

    def _office_to_call(self, page: format.Page) -> format.Page | None:
        """The agency of an agent who has no number, if it has one."""
        if not isinstance(page, format.AgentPage) or phones_in(page.mobile, page.phone):
            return None
        agency = self.release.page("agencies", page.agency.slug)
        return agency if isinstance(agency, format.AgencyPage) and phones_in(agency.phone) else None

    def _render(self, template: str, **values: Any) -> bytes:
        return self._templates.get_template(template).render(values).encode()


def _credits_of(*pages: format.Page | None) -> list[format.SourceCredit]:
    return list(dict.fromkeys(credit for page in pages if page for credit in page.attributions))
