"""Turns the rows of `queries.sql` into pages."""

from collections.abc import Mapping
from typing import Any

import msgspec

from ari_common.model.brands import brand_of, tier_of
from ari_common.model.events.work import Json
from ari_common.model.format import AgencyPage, AgentPage, Attribution, SuburbPage
from ari_common.runtime.settings import Settings
from ari_common.text import counted

Row = Mapping[str, Any]

_SALES_COUNTS = ("sales", "lead_sales", "joint_sales", "priced_sales")
_LISTING_COUNTS = ("current_listings", "current_rentals")
_NO_LISTINGS = dict.fromkeys(_SALES_COUNTS + _LISTING_COUNTS, 0)
_LOCAL_SALES = ("sales", "lead_sales", "total_value")
_LOCAL_FIGURES = (*_LOCAL_SALES, "current_listings")
POWERED_BY_DOMAIN = Attribution("Powered by Domain", "https://www.domain.com.au/")


def agent_page(row: Row, settings: Settings) -> AgentPage:
    profile = row["profile"]
    hides_sales = "hides_sales" in profile
    known = _has_figures(row, settings)
    suburbs = row["suburbs"] if known else []
    suburbs = [suburb | {"sales": None} for suburb in suburbs] if hides_sales else suburbs
    where = f" in {row['office_suburb']}" if row["office_suburb"] else ""
    fallback = f"{row['name']} works at {row['agency']['name']}{where}."
    page = _common(row, settings) | {
        "content": _content(profile.get("profile_text"), fallback),
        "agency": row["agency"],
        "agency_history": row["history"],
        "figures": _figures(row["figures"], known=known, hides_sales=hides_sales),
        "main_suburb": next(iter(suburbs), None),
        "suburbs": suburbs,
    }
    return msgspec.convert(page, AgentPage)


def agency_page(row: Row, settings: Settings) -> AgencyPage:
    profile, agents, tiers = row["profile"], row["agents"], settings.brands
    principal = next((a for a in agents if a["id"] == str(profile.get("principal_id"))), None)
    where = f" in {profile['suburb']}" if "suburb" in profile else ""
    fallback = f"{row['name']} is a real-estate agency{where}."
    page = _common(row, settings) | {
        "content": _content(profile.get("description"), fallback),
        "brand": brand_of(row["name"], tiers),
        "brand_tier": tier_of(row["name"], tiers),
        "principal": principal,
        "principal_name": principal and principal["name"],
        "agent_count": len(agents),
        "agents": agents,
        "suburbs": row["suburbs"],
        "figures": _figures(row["figures"], known=_has_figures(row, settings)),
    }
    if not settings.export.listing_figures:
        page |= {"for_sale": None, "for_rent": None}
    return msgspec.convert(page, AgencyPage)


def suburb_page(row: Row, settings: Settings) -> SuburbPage:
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
        "figures": _figures(row["figures"], known=_has_figures(row, settings)),
        "attribution": _attribution(row),
    }
    return msgspec.convert(page, SuburbPage)


def is_complete(progress: Row, settings: Settings) -> bool:
    """Whether a row of `suburb_progress` needs no more calls at this depth."""
    listings_missing = settings.depth != "roster" and progress["listings_missing"]
    return bool(progress["searched"]) and not (progress["rosters_missing"] or listings_missing)


def _ranked(entries: list[Json], settings: Settings) -> list[Json]:
    """In place, by the rule that docs/directory.md states."""
    for entry in entries:
        if not (entry["known"] and settings.export.listing_figures):
            entry |= dict.fromkeys(_LOCAL_FIGURES)
        elif entry.get("hides_sales"):
            entry |= dict.fromkeys(_LOCAL_SALES)
    entries.sort(key=_standing)
    for rank, entry in enumerate(entries, 1):
        entry["rank"] = rank
    return entries


def _standing(entry: Json) -> tuple[list[int], str]:
    figures = (*_LOCAL_FIGURES, "is_primary_office")
    return [-(entry.get(name) or 0) for name in figures], entry["slug"]


def _has_figures(row: Row, settings: Settings) -> bool:
    return bool(row["has_figures"]) and settings.export.listing_figures


def _attribution(row: Row) -> Attribution | None:
    return None if row["seeded"] and not row["has_figures"] else POWERED_BY_DOMAIN


def _figures(figures: Json | None, *, known: bool, hides_sales: bool = False) -> Json:
    """Once the listings are known, having none is a zero. Until then it is null."""
    if not known:
        return {}
    figures = figures or _NO_LISTINGS
    return {name: figures[name] for name in _LISTING_COUNTS} if hides_sales else figures


def _common(row: Row, settings: Settings) -> Json:
    return {
        **row["profile"],
        "id": str(row["id"]),
        "slug": row["slug"],
        "name": row["name"],
        "email": row["profile"].get("email") if settings.export.emails else None,
        "source": "seed" if row["seeded"] else "domain",
        "updated_on": row["updated_on"],
        "lastmod": row["lastmod"],
        "attribution": _attribution(row),
    }


def _content(own_words: str | None, fallback: str) -> Json:
    return {"text": own_words or fallback, "tier": "seeded" if own_words else "fallback"}
