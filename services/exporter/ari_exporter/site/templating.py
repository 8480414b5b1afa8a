"""The templates, and the filters that they may use."""

from datetime import date
from functools import lru_cache
from urllib.parse import quote, urlsplit

import jinja2
from dateutil.relativedelta import relativedelta

from ari_common.model.format import Figures, Period
from ari_common.model.permits.names import anchor, county_name
from ari_common.model.places import STATES
from ari_common.text import counted, web_url
from ari_exporter.site.engine import Engine
from ari_exporter.site.phones import phones_in

_TAGS = {
    "adu": "ADU",
    "ev-charger": "EV charger",
    "hvac": "HVAC",
    "windows-doors": "Windows, doors",
}

# Pages repeat the same few days and names.
_remembered = lru_cache(maxsize=8192)


def environment() -> jinja2.Environment:
    templates = Engine(
        loader=jinja2.PackageLoader("ari_exporter.site"),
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
        "short_day": _remembered(lambda day: f"{day.day} {day:%b %Y}"),
        "month": _remembered(lambda day: f"{day:%b %Y}"),
        "dollars": _dollars,
        "anchor": anchor,
        "county": county_name,
        "tag": lambda tag: _TAGS.get(tag) or tag.replace("-", " ").capitalize(),
        "percent": lambda share: "under 1%" if share < 0.005 else f"{share:.0%}",
        "quarters": _quarters,
        "initials": _initials,
        "hue": lambda id: sum(id.encode()) % 6,
        "link": lambda url: url and web_url(url),
        "host": lambda url: (urlsplit(url).hostname or "").removeprefix("www."),
        "joined": lambda parts, between: between.join(map(str, filter(None, parts))),
        "phones": lambda fields: phones_in(*fields),
        "mailto": lambda address: "mailto:" + quote(address, safe="@"),
    }
    return templates


def money(dollars: int) -> str:
    if dollars < 1_000_000:
        return f"${dollars:,}"
    size, unit = (10**9, "b") if dollars >= 10**9 else (10**6, "m")
    return f"${dollars / size:.2f}".rstrip("0").rstrip(".") + unit


def _dollars(amount: float) -> str:
    return "-" * (amount < 0) + f"${abs(amount):,.2f}".removesuffix(".00")


@_remembered
def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _quarters(figures: Figures) -> list[tuple[date, int]]:
    """The last day of each, with its sales."""
    assert figures.period
    return list(zip(_quarter_ends(figures.period), figures.sales_by_quarter or [], strict=True))


@_remembered
def _quarter_ends(period: Period) -> list[date]:
    return [*(period.first + relativedelta(months=n, days=-1) for n in (3, 6, 9)), period.last]


@_remembered
def _initials(name: str) -> str:
    return "".join([word[0] for word in name.split() if word[0].isalnum()][:2]).upper()
