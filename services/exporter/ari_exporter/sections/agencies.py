"""Agencies' pages."""

from ari_common.model.events.work import Json
from ari_common.model.format import AgencyPage
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter.sections.section import (
    SUBSTANTIAL_PROSE,
    TELLING_PROSE,
    Held,
    Section,
    address_of,
    count_known,
    facts_in,
    geo_of,
    thing,
    unlink_sellers,
)


class Agencies(Section[AgencyPage]):
    name = "agencies"

    def unlink_others(self, page: AgencyPage, held: Held) -> None:
        unlink_sellers(page.recent_sales, held)
        page.agents = [agent for agent in page.agents if agent.id not in held["agents"]]
        page.agent_count = len(page.agents)
        page.suburbs = [suburb for suburb in page.suburbs if suburb.id not in held["suburbs"]]
        if page.principal and page.principal.id in held["agents"]:
            page.principal = page.principal_name = None

    def has_substance(self, page: AgencyPage) -> bool:
        return (
            bool(page.figures.sales or page.agents)
            or len(page.description or "") >= SUBSTANTIAL_PROSE
        )

    def distinct_facts(self, page: AgencyPage) -> int:
        described = len(page.description or "") >= TELLING_PROSE
        contact = page.street_address, page.phone, page.website
        team = page.principal, page.agents, page.for_sale or page.for_rent
        return count_known(described, *contact, *team) + facts_in(page.figures)

    def json_ld(self, page: AgencyPage, settings: ExportSettings) -> Json:
        return thing(
            "RealEstateAgent",
            name=page.name,
            url=page.url,
            logo=page.logo_url,
            telephone=page.phone,
            email=page.email,
            sameAs=page.website,
            address=address_of(
                page, streetAddress=page.street_address, addressLocality=page.suburb
            ),
            geo=geo_of(page),
            areaServed=[f"{suburb.name}, {suburb.state}" for suburb in page.suburbs],
        )

    def detail(self, page: AgencyPage) -> str:
        return " ".join(filter(None, (page.suburb, page.state)))
