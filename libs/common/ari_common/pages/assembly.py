"""Turns the rows of `queries.sql` into pages."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec import structs

from ari_common.model.brands import brand_of, tier_of
from ari_common.model.events.work import Json
from ari_common.model.format import AgencyPage, AgentFigures, AgentPage, Period, SuburbPage
from ari_common.model.sources import DOMAIN, Credit, default_credit
from ari_common.runtime.settings import Settings
from ari_common.text import counted

Row = Mapping[str, Any]

_SALES_COUNTS = ("sales", "lead_sales", "joint_sales", "priced_sales")
_STOCK = ("current_listings", "current_rentals")
_NO_LISTINGS = dict.fromkeys(_SALES_COUNTS + _STOCK, 0)
_LOCAL_SALES = ("sales", "lead_sales", "total_value")
_LOCAL_FIGURES = (*_LOCAL_SALES, "current_listings")


class Shared(NamedTuple):
    """What is the same for every page. `credits` are by source."""

    settings: Settings
    period: Period | None
    credits: Mapping[str, Credit]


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
        "main_suburb": next(iter(suburbs), None),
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
    }
    if not shared.settings.export.listing_figures:
        page |= {"for_sale": None, "for_rent": None}
    return msgspec.convert(page, AgencyPage)


def suburb_page(row: Row, shared: Shared) -> SuburbPage:
    settings = shared.settings
    agencies, agents = _ranked(row["agencies"], settings), _ranked(row["agents"], settings)
    fallback = (
        f"This directory lists {counted(len(agencies), 'agency', 'agencies')} and "
        f"{counted(len(agents), 'agent')} for {row['name']}, {row['state']}."
    )
    page = dict(row) | {
        "slug": row["id"],
        "content": _content(None, fallback),
        "harvest": "complete" if is_complete(row, settings) else "partial",
        "agency_count": len(agencies),
        "agent_count": len(agents),
        "agencies": agencies,
        "agents": agents,
        "figures": _figures(row, shared, _unknown(row)),
        **_attributions(row, shared),
    }
    return msgspec.convert(page, SuburbPage)


def is_complete(progress: Row, settings: Settings) -> bool:
    """Whether a row of `suburb_progress` needs no more calls at this depth."""
    listings_missing = settings.depth != "roster" and progress["listings_missing"]
    return bool(progress["searched"]) and not (progress["rosters_missing"] or listings_missing)


def _ranked(entries: list[Json], settings: Settings) -> list[Json]:
    """In place, by the rule that docs/reference/directory.md states."""
    for entry in entries:
        if not (entry["known"] and settings.export.listing_figures):
            entry |= dict.fromkeys(_LOCAL_FIGURES)
        elif entry.get("hides_sales"):
            entry |= dict.fromkeys(_LOCAL_SALES)
    entries.sort(key=_rank_order)
    for rank, entry in enumerate(entries, 1):
        entry["rank"] = rank
    return entries


def _rank_order(entry: Json) -> tuple[list[int], str]:
    figures = (*_LOCAL_FIGURES, "is_primary_office")
    return [-(entry.get(name) or 0) for name in figures], entry["slug"]


def _has_figures(row: Row, settings: Settings) -> bool:
    return bool(row["has_figures"]) and settings.export.listing_figures


def _attributions(row: Row, shared: Shared) -> Json:
    credits = [
        {"source": source, **structs.asdict(shared.credits.get(source) or default_credit(source))}
        for source in sorted(set(row["sources"]))
    ]
    domain = next((credit for credit in credits if credit["source"] == DOMAIN), None)
    return {"attribution": domain, "attributions": credits}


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
        **_attributions(row, shared),
    }


def _content(own_words: str | None, fallback: str) -> Json:
    return {"text": own_words or fallback, "tier": "seeded" if own_words else "fallback"}
