"""Agents' pages."""

from ari_common.model.events.work import Json
from ari_common.model.format import AgentPage
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter.sections.section import (
    SUBSTANTIAL_PROSE,
    TELLING_PROSE,
    Held,
    Section,
    count_known,
    facts_in,
    thing,
    unlink_sellers,
    url_of,
)


class Agents(Section[AgentPage]):
    name = "agents"

    def unlink_others(self, page: AgentPage, held: Held) -> None:
        unlink_sellers(page.recent_sales, held)
        for activity in filter(None, [page.main_suburb, *page.suburbs]):
            if activity.id in held["suburbs"]:
                activity.slug = None
        page.suburbs_served = [s for s in page.suburbs_served if s.id not in held["suburbs"]]
        page.other_agencies = [a for a in page.other_agencies if a.id not in held["agencies"]]
        for post in page.agency_history:
            if post.agency_id in held["agencies"]:
                post.agency_slug = None

    def has_substance(self, page: AgentPage) -> bool:
        return (
            bool(page.figures.sales or page.research)
            or len(page.profile_text or "") >= SUBSTANTIAL_PROSE
        )

    def distinct_facts(self, page: AgentPage) -> int:
        return facts_in(page.figures) + count_known(
            len(page.profile_text or "") >= TELLING_PROSE,
            page.job_position,
            page.photo_url,
            page.phone or page.mobile,
            _profiles(page) or page.video_url,
            len(page.agency_history) > 1,
            page.suburbs or page.suburbs_served,
            *{claim.field for claim in page.research},
        )

    def json_ld(self, page: AgentPage, settings: ExportSettings) -> Json:
        agency_url = url_of(settings, "agencies", page.agency.slug)
        return thing(
            "Person",
            name=page.name,
            url=page.url,
            jobTitle=page.job_position,
            image=page.photo_url,
            telephone=page.mobile or page.phone,
            email=page.email,
            sameAs=_profiles(page),
            worksFor=thing("RealEstateAgent", name=page.agency.name, url=agency_url),
        )

    def detail(self, page: AgentPage) -> str:
        return page.agency.name


def _profiles(page: AgentPage) -> list[str]:
    urls = page.website_url, page.linkedin_url, page.facebook_url, page.twitter_url
    return [url for url in urls if url]
