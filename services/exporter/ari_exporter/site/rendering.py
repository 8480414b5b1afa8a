"""Every file of the site, by its path."""

import re
from datetime import date
from pathlib import Path
from typing import Any

from msgspec import Struct

from ari_common.model import format
from ari_exporter.checksums import MANIFEST
from ari_exporter.site import assets, permits, templating
from ari_exporter.site.phones import phones_in
from ari_exporter.site.release import Release

_GENERAL = ("index.html", "search/index.html", "404.html", "robots.txt", "_redirects")
_PAGE = re.compile(rf"({'|'.join(format.PAGES)})/([\w-]+)/index\.html")
_ON_THE_HOME_PAGE = 12


class _Listed(Struct):
    slug: str
    lastmod: date | None = None
    agency: format.Ref | None = None


class _Office(Struct):
    phone: str | None = None
    attributions: list[format.SourceCredit] = []


class Options(Struct, frozen=True):
    """`forwarding_pages` puts a page at each old address, for hosts that read no `_redirects`."""

    title: str | None = None
    forwarding_pages: bool = True


class Site:
    def __init__(self, export: Path, title: str | None, *, forwarding_pages: bool = True) -> None:
        self.release = release = Release(export)
        self.options = Options(title, forwarding_pages)
        self.manifest = release.manifest
        self.forwarded = release.redirects if forwarding_pages else {}
        usual = "Building Permits" if release.is_only_permits else "Agent Directory"
        # Every page has these. Whatever else one is given must be in its `sources`.
        self.shared = {
            "site_title": title or usual,
            "has_permits": bool(release.counties),
            "is_only_permits": release.is_only_permits,
        }
        self._templates = templating.environment()
        self._templates.globals |= self.shared

    def sources(self) -> dict[str, str]:
        """Each path of the site, with a text that changes when what it is made from does."""
        release, checksums = self.release, self.release.checksums
        everything = checksums[MANIFEST]
        sources = dict.fromkeys((*assets.NAMES, *_GENERAL), everything)
        sources |= {name: checksums.get(name, "") for name in ("search.json", *release.sitemaps)}
        for section in format.PAGES:
            for entry in release.read(f"{section}.json", list[_Listed]):
                own = checksums.get(f"{section}/{entry.slug}.json")
                office = entry.agency and checksums.get(f"agencies/{entry.agency.slug}.json")
                day = None if entry.lastmod else self.manifest.as_of
                sources[f"{section}/{entry.slug}/index.html"] = f"{own} {office} {day}"
        sources |= permits.sources(release)
        return sources | {f"{old[1:]}/index.html": new for old, new in self.forwarded.items()}

    def file(self, path: str) -> bytes | None:
        if path in assets.NAMES:
            return assets.read(path)
        if path == "search.json" or path in self.release.sitemaps:
            return self.release.file(path)
        folder, _, name = path.rpartition("/")
        if name == "index.html" and (target := self.forwarded.get(f"/{folder}")):
            return self._render("redirect.html", target=f"../..{target}/")
        if page := _PAGE.fullmatch(path):
            return self._page(page[1], page[2])
        if path in (*_GENERAL, permits.FRONT):
            return self._about_the_whole(path)
        return permits.file(self.release, path, self._render)

    def _about_the_whole(self, path: str) -> bytes | None:
        match path:
            case "index.html" if self.release.is_only_permits:
                return self._general("permits.html", root="./")
            case "index.html":
                return self._home()
            case permits.FRONT if self.release.counties:
                return self._general("permits.html", root="../")
            case "search/index.html":
                credits = self.manifest.attributions
                return self._general("results.html", root="../", attributions=credits)
            case "404.html":
                # It is served at any depth, so its links cannot be relative.
                return self._general(path, root=f"{self.release.base_path}/")
            case "robots.txt" | "_redirects":
                return self._general(path, release=self.release)
        return None

    def _general(self, template: str, **values: Any) -> bytes:
        whole = {"manifest": self.manifest, "counties": self.release.counties}
        return self._render(template, as_of=self.manifest.as_of, **whole, **values)

    def _home(self) -> bytes:
        suburbs = self.release.read("suburbs.json", list[format.SuburbEntry])
        agencies = self.release.read("agencies.json", list[format.AgencyEntry])
        suburbs.sort(key=lambda entry: (-entry.agent_count, -entry.agency_count))
        agencies.sort(key=lambda entry: -entry.agent_count)
        return self._general(
            "home.html",
            root="./",
            states=self.release.read("states.json", list[format.StateEntry]),
            suburbs=suburbs[:_ON_THE_HOME_PAGE],
            agencies=agencies[:_ON_THE_HOME_PAGE],
            attributions=self.manifest.attributions,
        )

    def _page(self, section: str, slug: str) -> bytes | None:
        if not (page := self.release.page(section, slug, format.PAGES[section])):
            return None
        office = self._office_to_call(page)
        as_of = None if page.lastmod else self.manifest.as_of
        shown = {"page": page, "office": office, "attributions": _credits_of(page, office)}
        return self._render(f"{section}.html", root="../../", as_of=as_of, **shown)

    def _office_to_call(self, page: format.Page) -> _Office | None:
        """The agency of an agent who has no number, if it has one."""
        if not isinstance(page, format.AgentPage) or phones_in(page.mobile, page.phone):
            return None
        agency = self.release.page("agencies", page.agency.slug, _Office)
        return agency if agency and phones_in(agency.phone) else None

    def _render(self, template: str, **values: Any) -> bytes:
        return self._templates.get_template(template).render(values).encode()


def _credits_of(*pages: format.Page | _Office | None) -> list[format.SourceCredit]:
    return list(dict.fromkeys(credit for page in pages if page for credit in page.attributions))
