"""Turns the rows of `inputs` into pages."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from msgspec import structs

from ari_common.model.brands import brand_of, tier_of
from ari_common.model.events.work import Json
from ari_common.model.format import AgencyPage, AgentFigures, AgentPage, Page, Period, SuburbPage
from ari_common.model.sources import Credit, default_credit
from ari_common.runtime.settings import Settings
from ari_common.text import counted

Row = Mapping[str, Any]

_ROWS = msgspec.json.Decoder(dict[str, Any])
_AS_JSON = ("profile", "census")
_SALES_COUNTS = ("sales", "lead_sales", "joint_sales", "priced_sales")
_STOCK = ("current_listings", "current_rentals")
_NO_SALES = {"houses": {}, "units": {}, "sales_by_quarter": [0] * 4}
_NO_LISTINGS = dict.fromkeys(_SALES_COUNTS + _STOCK, 0) | _NO_SALES
_LOCAL_SALES = ("sales", "lead_sales", "total_value")
_LOCAL_FIGURES = (*_LOCAL_SALES, "current_listings")


class Shared(NamedTuple):
    """What is the same for every page. `credits` are by source."""

    settings: Settings
    period: Period | None
    credits: Mapping[str, Credit]


class Batch(NamedTuple):
    """A line of JSON for each of `ids`, from which any process can make its page."""

    section: str
    ids: list[str]
    lines: bytes
    shared: Shared

    def pages(self) -> list[Page]:
        rows, assemble = _ROWS.decode_lines(self.lines), _ASSEMBLERS[self.section]
        for row in rows:
            row |= {name: _ROWS.decode(row[name]) for name in _AS_JSON if row.get(name)}
        return [assemble(row, self.shared) for row in rows]


def agent_page(row: Row, shared: Shared) -> AgentPage:
    profile = row["profile"]
    unknown = _unknown(row, hides_sales="hides_sales" in profile)
    suburbs = [s | unknown for s in row["suburbs"]] if _has_figures(row, shared.settings) else []
    where = f" in {row['office_suburb']}" if row["office_suburb"] else ""
    fallback = f"{row['name']} works at {row['agency']['name']}{where}."
    page = _common(row, shared) | {
        "content": _content(profile.get("profile_text"), fallback),
        "agency": row["agency"],
        "other_agencies": row["agencies"],
        "agency_history": row["history"],
        "figures": _figures(row, shared, unknown),
        "recent_sales": [] if "hides_sales" in profile else _recent_sales(row, shared),
        "main_suburb": next(iter(suburbs), None),
        "market": _market(suburbs[0], row["market"]) if suburbs else None,
        "suburbs": suburbs,
        "suburbs_served": row["served"],
    }
    return msgspec.convert(page, AgentPage)


def agency_page(row: Row, shared: Shared) -> AgencyPage:
    profile, agents, tiers = row["profile"], row["agents"], shared.settings.brands
    principal = next((a for a in agents if a["id"] == str(profile.get("principal_id"))), None)
    where = f" in {profile['suburb']}" if "suburb" in profile else ""
    fallback = f"{row['name']} is a real-estate agency{where}."
    page = _common(row, shared) | {
        "content": _content(profile.get("description"), fallback),
        "brand": brand_of(row["name"], tiers),
        "brand_tier": tier_of(row["name"], tiers),
        "principal": principal,
        "principal_name": principal and principal["name"],
        "agent_count": len(agents),
        "agents": agents,
        "suburbs": row["suburbs"],
        "figures": _figures(row, shared, _unknown(row)),
        "recent_sales": _recent_sales(row, shared),
    }
    if not shared.settings.export.listing_figures:
        page |= {"for_sale": None, "for_rent": None}
    return msgspec.convert(page, AgencyPage)


def suburb_page(row: Row, shared: Shared) -> SuburbPage:
    settings, has_sales = shared.settings, row["figures"] and row["figures"]["sales"]
    row = {**row, "has_figures": row["has_figures"] or has_sales}
    agencies, agents = _ranked(row["agencies"], settings), _ranked(row["agents"], settings)
    fallback = (
        f"This directory lists {counted(len(agencies), 'agency', 'agencies')} and "
        f"{counted(len(agents), 'agent')} for {row['name']}, {row['state']}."
    )
    page = {
        **row,
        "slug": row["id"],
        "content": _content(None, fallback),
        "harvest": "complete" if is_complete(row, settings) else "partial",
        "agency_count": len(agencies),
        "agent_count": len(agents),
        "agencies": agencies,
        "agents": agents,
        "figures": _figures(row, shared, _unknown(row)),
        "recent_sales": _recent_sales(row, shared),
        "attributions": _attributions(row, shared),
    }
    return msgspec.convert(page, SuburbPage)


_ASSEMBLERS: dict[str, Callable[[Row, Shared], Page]] = {
    "agents": agent_page,
    "agencies": agency_page,
    "suburbs": suburb_page,
}


def is_complete(progress: Row, settings: Settings) -> bool:
    """Whether a suburb needs no more calls at this depth."""
    return bool(progress["searched"]) and not fetches_missing(progress, settings)


def fetches_missing(progress: Row, settings: Settings) -> int:
    """Going by its rows of `suburb_progress` and `missing_profiles`."""
    listings = 0 if settings.depth == "roster" else progress["listings_missing"]
    return int(progress["rosters_missing"] + listings + (progress["agents_missing"] or 0))


def _ranked(entries: list[Json], settings: Settings) -> list[Json]:
    """In place, by the rule that docs/reference/directory.md states."""
    for entry in entries:
        if not (entry["known"] and settings.export.listing_figures):
            entry |= dict.fromkeys(_LOCAL_FIGURES)
        elif entry.get("hides_sales"):
            entry |= dict.fromkeys(_LOCAL_SALES)
    entries.sort(key=_list_order)
    first_with: dict[tuple[int, int], int] = {}
    for place, entry in enumerate(entries, 1):
        entry["ranked"] = bool(entry["sales"])
        entry["rank"] = first_with.setdefault(_result(entry), place) if entry["sales"] else place
    return entries


def _result(entry: Json) -> tuple[int, int]:
    """Prices have no part in it, or keeping one private would cost a place."""
    return -(entry["sales"] or 0), -(entry.get("lead_sales") or 0)


def _list_order(entry: Json) -> tuple[object, ...]:
    stock = entry["current_listings"] or 0
    return _result(entry), -stock, not entry["is_primary_office"], entry["slug"]


def _recent_sales(row: Row, shared: Shared) -> list[Json]:
    recent = row["recent_sales"] if _has_figures(row, shared.settings) else []
    for sale in (sales := [each["sale"] for each in recent]):
        sale["property_type"] = sale["property_type"] and _in_words(sale["property_type"])
    return sales


@lru_cache(maxsize=256)
def _in_words(property_type: str) -> str:
    """Domain writes "semiDetached"."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", property_type).capitalize()
    return "Unit" if words == "Apartment unit flat" else words


def _market(own: Json, market: Json | None) -> Json | None:
    if not (own["sales"] and market and market["sales"]):
        return None
    return market | {"share": round(own["sales"] / market["sales"], 4)}


def _has_figures(row: Row, settings: Settings) -> bool:
    return bool(row["has_figures"]) and settings.export.listing_figures


def _attributions(row: Row, shared: Shared) -> list[Json]:
    return [
        {"source": source, **structs.asdict(shared.credits.get(source) or default_credit(source))}
        for source in sorted(set((row["sources"] or "").split()))
    ]


def _unknown(row: Row, *, hides_sales: bool = False) -> Json:
    """The figures that are null whatever the listings say. Sales alone tell nothing of stock."""
    names = AgentFigures.__struct_fields__ if hides_sales else ()
    unknown = dict.fromkeys(name for name in names if name not in (*_STOCK, "period"))
    return unknown if row["knows_stock"] else unknown | dict.fromkeys(_STOCK)


def _figures(row: Row, shared: Shared, unknown: Json) -> Json:
    """Once the listings are known, having none is a zero. Until then it is null."""
    if not _has_figures(row, shared.settings):
        return {}
    return {**(row["figures"] or _NO_LISTINGS), **unknown, "period": shared.period}


def _common(row: Row, shared: Shared) -> Json:
    return {
        **row["profile"],
        **{name: row[name] for name in ("id", "slug", "name", "source", "updated_on", "lastmod")},
        "email": row["profile"].get("email") if shared.settings.export.emails else None,
        "attributions": _attributions(row, shared),
    }


def _content(own_words: str | None, fallback: str) -> Json:
    return {"text": own_words or fallback, "tier": "seeded" if own_words else "fallback"}
