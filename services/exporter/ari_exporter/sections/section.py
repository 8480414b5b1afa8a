"""What the exporter asks of each kind of page, and what the kinds share."""

from collections.abc import Container, Mapping
from typing import Any, Generic, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from msgspec import structs

from ari_common.model.events.work import Json
from ari_common.model.format import AgencyPage, AgentPage, Figures, Page, Sale, SuburbPage
from ari_common.model.sources import DOMAIN
from ari_common.runtime.settings.export import ExportSettings

P = TypeVar("P", bound=Page)
# The ids of the pages that are held back, by section.
Held = Mapping[str, Container[str]]

# A bio of a line or two tells a reader nothing that the rest of the page does not.
TELLING_PROSE = 100
TELLING_SALES = 3
# With no sale to show, a page needs a real paragraph.
SUBSTANTIAL_PROSE = 300


class Section(Generic[P]):
    name: str

    def unlink_others(self, page: P, held: Held) -> None:
        """Removes, in place, its links to pages that are held back."""

    def distinct_facts(self, page: P) -> int:
        """The kinds of thing that a reader learns. Text made from those facts adds none."""
        raise NotImplementedError

    def has_substance(self, page: P) -> bool:
        """Whether it has something of its own, beyond names and ways to make contact."""
        return True

    def json_ld(self, page: P, settings: ExportSettings) -> Json:
        raise NotImplementedError

    def detail(self, page: P) -> str:
        """What tells it from its namesakes in a search."""
        raise NotImplementedError

    def finish(self, page: P, held: Held, settings: ExportSettings) -> None:
        """Fills in, in place, what follows from the rest. Doing it twice does no harm."""
        self.unlink_others(page, held)
        page.url = url_of(settings, self.name, page.slug)
        facts = self.distinct_facts(page) if self.has_substance(page) else 0
        page.indexable = facts >= settings.min_facts
        page.lastmod = max(filter(None, (page.lastmod, page.content.written_on)), default=None)
        if settings.utm:
            _tag_links_to_domain(page, settings.utm)
        page.json_ld = {"@context": "https://schema.org"} | self.json_ld(page, settings)


def url_of(settings: ExportSettings, section: str, slug: str) -> str | None:
    return settings.base_url and f"{settings.base_url.rstrip('/')}/{section}/{slug}/"


def count_known(*facts: object) -> int:
    return sum(map(bool, facts))


def facts_in(figures: Figures) -> int:
    stock = figures.current_listings or figures.current_rentals
    segments = (segment.median_price for segment in (figures.houses, figures.units) if segment)
    has_record = (figures.sales or 0) >= TELLING_SALES
    averages = figures.median_price, figures.median_days_on_market, *segments
    return count_known(figures.sales, has_record, stock, *averages)


def unlink_sellers(sales: list[Sale], held: Held) -> None:
    for sale in sales:
        sale.agents = [agent for agent in sale.agents if agent.id not in held["agents"]]
        if sale.agency and sale.agency.id in held["agencies"]:
            sale.agency = None


def thing(kind: str, **properties: Any) -> Json:
    return {"@type": kind} | {name: value for name, value in properties.items() if value}


def address_of(page: AgencyPage | SuburbPage, **more: str | None) -> Json:
    region = {"addressRegion": page.state, "postalCode": page.postcode, "addressCountry": "AU"}
    return thing("PostalAddress", **more, **region)


def geo_of(page: AgencyPage | SuburbPage) -> Json | None:
    if page.latitude is None or page.longitude is None:
        return None
    return thing("GeoCoordinates", latitude=page.latitude, longitude=page.longitude)


def _tag_links_to_domain(page: Page, utm: dict[str, str]) -> None:
    for number, credit in enumerate(page.attributions):
        if credit.source == DOMAIN and credit.url:
            page.attributions[number] = structs.replace(credit, url=_tagged(credit.url, utm))
    if isinstance(page, AgentPage | AgencyPage) and page.domain_profile_url:
        page.domain_profile_url = _tagged(page.domain_profile_url, utm)


def _tagged(url: str, utm: dict[str, str]) -> str:
    parts = urlsplit(url)
    own = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] not in utm]
    return parts._replace(query=urlencode([*own, *sorted(utm.items())])).geturl()
