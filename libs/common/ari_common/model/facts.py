"""All that a page's text may say.

No contact details are among the facts, and those of an agency or a suburb name no person. That is
why an agency's own description is left out: it often does.
"""

import hashlib
from typing import Any

import msgspec

from ari_common.model.events.content import page_key
from ari_common.model.format import AgencyPage, AgentPage, Figures, Page, SuburbPage

Facts = dict[str, Any]

SECTION_OF = {"agent": "agents", "agency": "agencies", "suburb": "suburbs"}
LONGEST_BIO = 1500
_MOST_SUBURBS = 5
_MOST_AGENCIES = 3
_KINDS: dict[type[Page], str] = {AgentPage: "agent", AgencyPage: "agency", SuburbPage: "suburb"}


def kind_of(page: Page) -> str:
    return _KINDS[type(page)]


def key_of(page: Page) -> str:
    return page_key(kind_of(page), page.id)


def fingerprint(value: object) -> str:
    return hashlib.blake2b(msgspec.json.encode(value), digest_size=8).hexdigest()


def fingerprint_of_some(facts: Facts, names: list[str]) -> str:
    return fingerprint([facts.get(name) for name in names])


def identity_of(agent: AgentPage) -> str:
    """Research holds for one name at one agency."""
    return fingerprint([agent.name, agent.agency.id])


def facts_of(page: Page) -> Facts:
    """Pages of a kind have the same keys, but for a few that are there only if known."""
    if isinstance(page, AgentPage):
        return _agent(page)
    if isinstance(page, AgencyPage):
        return _agency(page)
    assert isinstance(page, SuburbPage)
    return _suburb(page)


def fallback_facts(page: Page) -> Facts:
    """Kept from a model, since other people's sales would have its text paid for again."""
    if not (isinstance(page, AgentPage) and page.market and page.main_suburb):
        return {}
    here = {"suburb": page.main_suburb.name, "own_sales": page.main_suburb.sales}
    return {"market": here | msgspec.to_builtins(page.market)}


def _agent(page: AgentPage) -> Facts:
    return {
        "name": page.name,
        "position": page.job_position,
        "agency": page.agency.name,
        "suburbs": [suburb.name for suburb in page.suburbs[:_MOST_SUBURBS]],
        **_figures(page.figures),
        "lead_sales": page.figures.lead_sales,
        "joint_sales": page.figures.joint_sales,
        "bio": page.profile_text and page.profile_text[:LONGEST_BIO],
    }


def _agency(page: AgencyPage) -> Facts:
    return {
        "name": page.name,
        "office_suburb": page.suburb,
        "state": page.state,
        "agent_count": page.agent_count,
        "suburbs": [suburb.name for suburb in page.suburbs[:_MOST_SUBURBS]],
        **_figures(page.figures),
    }


def _suburb(page: SuburbPage) -> Facts:
    return {
        "name": page.name,
        "state": page.state,
        "postcode": page.postcode,
        "population": page.population,
        "agency_count": page.agency_count,
        "agent_count": page.agent_count,
        "list_is_complete": page.harvest == "complete",
        "busiest_agencies": [
            {"name": agency.name, "sales": agency.sales}
            for agency in page.agencies[:_MOST_AGENCIES]
            if agency.sales
        ],
        **({"census": msgspec.to_builtins(page.census)} if page.census else {}),
        **_figures(page.figures),
    }


def _figures(figures: Figures) -> Facts:
    facts: Facts = {
        "sales": figures.sales,
        "priced_sales": figures.priced_sales,
        "median_price": figures.median_price,
        "median_days_on_market": figures.median_days_on_market,
        "for_sale": figures.current_listings,
        "for_rent": figures.current_rentals,
    }
    for name, segment in {"houses": figures.houses, "units": figures.units}.items():
        if segment and segment.sales:
            facts[name] = msgspec.to_builtins(segment)
    # Left out and not None, since a new key would have every page's text paid for again.
    if figures.period and figures.period.fixed:
        facts["period_end"] = f"{figures.period.last.day} {figures.period.last:%B %Y}"
    return facts


def sources_of(page: Page) -> tuple[str, ...]:
    return tuple(credit.source for credit in page.attributions)
