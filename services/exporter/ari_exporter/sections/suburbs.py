"""Suburbs' pages."""

from ari_common.model.events.work import Json
from ari_common.model.format import SuburbPage
from ari_common.model.places import STATES
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter.sections.section import (
    Held,
    Section,
    address_of,
    count_known,
    facts_in,
    geo_of,
    thing,
    unlink_sellers,
    url_of,
)

_MOST_FOR_A_LIST = 3
_LISTED_IN_JSON_LD = 10


class Suburbs(Section[SuburbPage]):
    name = "suburbs"

    def unlink_others(self, page: SuburbPage, held: Held) -> None:
        """Ranks are kept, since closing a gap would claim a place that was not earned."""
        unlink_sellers(page.recent_sales, held)
        page.agents = [agent for agent in page.agents if agent.id not in held["agents"]]
        page.agencies = [agency for agency in page.agencies if agency.id not in held["agencies"]]
        page.agent_count, page.agency_count = len(page.agents), len(page.agencies)

    def distinct_facts(self, page: SuburbPage) -> int:
        agencies = min(len(page.agencies), _MOST_FOR_A_LIST)
        return agencies + count_known(page.agents, page.population) + facts_in(page.figures)

    def json_ld(self, page: SuburbPage, settings: ExportSettings) -> Json:
        address = address_of(page, addressLocality=page.name)
        agencies = [
            thing("ListItem", position=n, name=a.name, url=url_of(settings, "agencies", a.slug))
            for n, a in enumerate(page.agencies[:_LISTED_IN_JSON_LD], 1)
        ]
        return thing(
            "CollectionPage",
            name=f"Real-estate agents in {page.name}, {STATES.get(page.state, page.state)}",
            url=page.url,
            about=thing("Place", name=page.name, address=address, geo=geo_of(page)),
            mainEntity=thing("ItemList", itemListElement=agencies),
        )

    def detail(self, page: SuburbPage) -> str:
        return " ".join(filter(None, (page.state, page.postcode)))
