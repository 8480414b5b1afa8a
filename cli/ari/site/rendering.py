"""Every file of the site, by its path."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

import jinja2
import msgspec

from ari_common.errors import AriError
from ari_common.model import format
from ari_common.model.format import Manifest, Redirect, Ref
from ari_common.model.places import STATES
from ari_common.text import counted, web_url

T = TypeVar("T")

_STATIC = ("site.css", "search.js", "icon.svg")
_PAGE = re.compile(rf"({'|'.join(format.PAGES)})/([\w-]+)/index\.html")
_ON_THE_HOME_PAGE = 12


class Site:
    """Holds on to one release, whatever is exported meanwhile."""

    def __init__(self, export: Path, title: str) -> None:
        self.release = release_in(export)
        self.manifest = self._read("manifest.json", Manifest)
        self._templates = _templates()
        self._templates.globals |= {"site_title": title, "manifest": self.manifest}

    def paths(self) -> Iterator[str]:
        yield from ("index.html", "404.html", "robots.txt", "_redirects", "search.json", *_STATIC)
        yield from self._sitemaps
        for section in format.PAGES:
            for entry in self._read(f"{section}.json", list[Ref]):
                yield f"{section}/{entry.slug}/index.html"
        yield from (f"{source[1:]}/index.html" for source in self._redirects)

    def file(self, path: str) -> bytes | None:
        if path in _STATIC:
            return resources.files(__package__).joinpath("static", path).read_bytes()
        if path == "search.json" or path in self._sitemaps:
            return (self.release / path).read_bytes()
        if page := _PAGE.fullmatch(path):
            return self._page(page[1], page[2])
        match path:
            case "index.html":
                return self._home()
            case "404.html":
                # It is served at any depth, so its links cannot be relative.
                root = urlsplit(self.manifest.base_url or "").path + "/"
                return self._render(path, root=root)
            case "robots.txt" | "_redirects":
                return self._render(path, sitemaps=self._sitemaps, redirects=self._redirects)
        return None

    def _home(self) -> bytes:
        suburbs = self._read("suburbs.json", list[format.SuburbEntry])
        agencies = self._read("agencies.json", list[format.AgencyEntry])
        states = self._read("states.json", list[format.StateEntry])
        first = self._read(f"states/{states[0].slug}.json", format.StatePage) if states else None
        return self._render(
            "home.html",
            root="./",
            states=states,
            suburbs=sorted(suburbs, key=lambda e: (-e.agent_count, -e.agency_count))[
                :_ON_THE_HOME_PAGE
            ],
            agencies=sorted(agencies, key=lambda entry: -entry.agent_count)[:_ON_THE_HOME_PAGE],
            attributions=self.manifest.attributions or (_credits_of(first) if first else []),
        )

    def _page(self, section: str, slug: str) -> bytes | None:
        if target := self._redirects.get(f"/{section}/{slug}"):
            return self._render("redirect.html", target=f"../..{target}/")
        if not (self.release / section / f"{slug}.json").is_file():
            return None
        page = self._read(f"{section}/{slug}.json", format.PAGES[section])
        shown = {"page": page, "attributions": _credits_of(page)}
        return self._render(f"{section}.html", root="../../", **shown)

    @cached_property
    def _redirects(self) -> dict[str, str]:
        return {r.source: r.target for r in self._read("redirects.json", list[Redirect])}

    @cached_property
    def _sitemaps(self) -> list[str]:
        return sorted(path.name for path in self.release.glob("sitemap*.xml"))

    def _render(self, template: str, **values: Any) -> bytes:
        return self._templates.get_template(template).render(values).encode()

    def _read(self, name: str, kind: type[T]) -> T:
        try:
            return msgspec.json.decode((self.release / name).read_bytes(), type=kind)
        except (OSError, msgspec.MsgspecError) as error:
            raise AriError(f"Cannot read {name} of the export in {self.release}: {error}") from None


def _credits_of(page: format.Page) -> Sequence[object]:
    """An export from version 0.1.0 has only `attribution`."""
    return page.attributions or [*filter(None, [page.attribution])]


def release_in(export: Path) -> Path:
    """`export` may be the export folder, its `current`, or a copy of that."""
    for folder in (export / "current", export):
        if (folder / "manifest.json").is_file():
            return folder.resolve()
    raise AriError(
        f"There is no export in {export}. `ari import`, `ari run` or `ari export` writes one."
    )


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("ari.site"),
        autoescape=jinja2.select_autoescape(),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.globals["state_names"] = STATES
    templates.filters |= {
        "counted": counted,
        "number": lambda value: f"{value:,}",
        "money": money,
        "day": _day,
        "initials": _initials,
        "hue": lambda id: sum(id.encode()) % 6,
        "link": lambda url: url and web_url(url),
        "host": lambda url: (urlsplit(url).hostname or "").removeprefix("www."),
        "tel": lambda number: "tel:" + re.sub(r"[^\d+]", "", number),
        "mailto": lambda address: "mailto:" + quote(address, safe="@"),
    }
    return templates


def money(dollars: int) -> str:
    if dollars < 1_000_000:
        return f"${dollars:,}"
    size, unit = (10**9, "b") if dollars >= 10**9 else (10**6, "m")
    return f"${dollars / size:.2f}".rstrip("0").rstrip(".") + unit


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _initials(name: str) -> str:
    return "".join([word[0] for word in name.split() if word[0].isalnum()][:2]).upper()
