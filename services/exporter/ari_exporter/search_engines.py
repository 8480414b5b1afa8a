"""What a page tells search engines: its address, whether to index it, and its JSON-LD."""

from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from msgspec import structs

from ari_common.model.events.work import Json
from ari_common.model.format import AgencyPage, AgentPage, Figures, Page, StatePage, SuburbPage
from ari_common.model.places import STATES
from ari_common.runtime.settings.export import ExportSettings

# A bio of a line or two tells a reader nothing that the rest of the page does not.
_TELLING_PROSE = 100
_MOST_FOR_A_LIST = 3
_LISTED_IN_JSON_LD = 10


def finish(page: Page, section: str, settings: ExportSettings) -> None:
    """Fills in, in place, what follows from the rest of the page. Doing it twice does no harm."""
    page.url = url_of(settings, section, page.slug)
    page.indexable = distinct_facts(page) >= settings.min_facts
    page.lastmod = max(filter(None, (page.lastmod, page.content.written_on)), default=None)
    if settings.utm:
        _tag_links_to_domain(page, settings.utm)
    page.json_ld = {"@context": "https://schema.org"} | _json_ld(page, settings)


def url_of(settings: ExportSettings, section: str, slug: str) -> str | None:
    return settings.base_url and f"{settings.base_url.rstrip('/')}/{section}/{slug}/"


def distinct_facts(page: Page) -> int:
    """The kinds of thing that a reader learns. Text made from those facts adds none."""
    match page:
        case AgentPage():
            known = (
                len(page.profile_text or "") >= _TELLING_PROSE,
                page.job_position,
                page.photo_url,
                page.phone or page.mobile,
                _profiles(page) or page.video_url,
                len(page.agency_history) > 1,
                page.suburbs,
            )
            researched = {claim.field for claim in page.research}
            return _count(*known, *researched) + _facts_in(page.figures)
        case AgencyPage():
            described = len(page.description or "") >= _TELLING_PROSE
            contact = page.street_address, page.phone, page.website
            team = page.principal, page.agents, page.for_sale or page.for_rent
            return _count(described, *contact, *team) + _facts_in(page.figures)
        case SuburbPage():
            agencies = min(len(page.agencies), _MOST_FOR_A_LIST)
            return agencies + _count(page.agents, page.population) + _facts_in(page.figures)
        case StatePage():
            return len(page.suburbs)
    return 0


def _facts_in(figures: Figures) -> int:
    on_the_market = figures.current_listings or figures.current_rentals
    return _count(figures.sales, figures.median_price, figures.median_days_on_market, on_the_market)


def _count(*facts: object) -> int:
    return sum(map(bool, facts))


def _tag_links_to_domain(page: Page, utm: dict[str, str]) -> None:
    if page.attribution:
        url = _tagged(page.attribution.url, utm)
        page.attribution = structs.replace(page.attribution, url=url)
    if isinstance(page, AgentPage | AgencyPage) and page.domain_profile_url:
        page.domain_profile_url = _tagged(page.domain_profile_url, utm)


def _tagged(url: str, utm: dict[str, str]) -> str:
    parts = urlsplit(url)
    own = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] not in utm]
    return parts._replace(query=urlencode([*own, *sorted(utm.items())])).geturl()


def _json_ld(page: Page, settings: ExportSettings) -> Json:
    match page:
        case AgentPage():
            return _person(page, settings)
        case AgencyPage():
            return _business(page)
        case SuburbPage():
            return _suburb(page, settings)
    state = _thing("State", name=page.name)
    return _thing("CollectionPage", name=_title(page), url=page.url, about=state)


def _person(page: AgentPage, settings: ExportSettings) -> Json:
    agency_url = url_of(settings, "agencies", page.agency.slug)
    return _thing(
        "Person",
        name=page.name,
        url=page.url,
        jobTitle=page.job_position,
        image=page.photo_url,
        telephone=page.mobile or page.phone,
        email=page.email,
        sameAs=_profiles(page),
        worksFor=_thing("RealEstateAgent", name=page.agency.name, url=agency_url),
    )


def _business(page: AgencyPage) -> Json:
    return _thing(
        "RealEstateAgent",
        name=page.name,
        url=page.url,
        logo=page.logo_url,
        telephone=page.phone,
        email=page.email,
        sameAs=page.website,
        address=_address(page, streetAddress=page.street_address, addressLocality=page.suburb),
        geo=_geo(page),
        areaServed=[f"{suburb.name}, {suburb.state}" for suburb in page.suburbs],
    )


def _suburb(page: SuburbPage, settings: ExportSettings) -> Json:
    address = _address(page, addressLocality=page.name)
    agencies = [
        _thing("ListItem", position=n, name=a.name, url=url_of(settings, "agencies", a.slug))
        for n, a in enumerate(page.agencies[:_LISTED_IN_JSON_LD], 1)
    ]
    return _thing(
        "CollectionPage",
        name=f"{_title(page)}, {STATES.get(page.state, page.state)}",
        url=page.url,
        about=_thing("Place", name=page.name, address=address, geo=_geo(page)),
        mainEntity=_thing("ItemList", itemListElement=agencies),
    )


def _title(page: Page) -> str:
    return f"Real-estate agents in {page.name}"


def _address(page: AgencyPage | SuburbPage, **more: str | None) -> Json:
    region = {"addressRegion": page.state, "postalCode": page.postcode, "addressCountry": "AU"}
    return _thing("PostalAddress", **more, **region)


def _geo(page: AgencyPage | SuburbPage) -> Json | None:
    if page.latitude is None or page.longitude is None:
        return None
    return _thing("GeoCoordinates", latitude=page.latitude, longitude=page.longitude)


def _profiles(page: AgentPage) -> list[str]:
    urls = page.website_url, page.linkedin_url, page.facebook_url, page.twitter_url
    return [url for url in urls if url]


def _thing(kind: str, **properties: Any) -> Json:
    return {"@type": kind} | {name: value for name, value in properties.items() if value}
