"""Small exports written directly, so that the site is tested without servers."""

from datetime import date

import msgspec
from slugify import slugify

from ari_common.model import format
from ari_common.model.format import Ref

DAY = date(2026, 12, 1)
CREDIT = format.SourceCredit("own", "Our own records", "https://own.example/", "CC BY 4.0")
FIGURES = {
    "period": format.Period(date(2025, 12, 2), DAY, fixed=False),
    "sales": 1234,
    "priced_sales": 1200,
    "median_price": 999_500,
    "median_days_on_market": 28,
    "current_listings": 120,
    "current_rentals": 345,
    "houses": format.Segment(1000, 998, 12_345_000),
    "units": format.Segment(234, 202, 999_500),
    "sales_by_quarter": [1000, 0, 200, 34],
}


def page(kind, name, **fields):
    common = {"id": slugify(name), "slug": slugify(name), "name": name, "updated_on": DAY}
    text = format.Content(f"All about {name}.", "generated")
    return kind(**common | {"content": text, "attributions": [CREDIT], "lastmod": DAY} | fields)


def ref(page, kind=Ref, **fields):
    return kind(id=page.id, slug=page.slug, name=page.name, **fields)


def agency(name="Heron Realty", **fields):
    empty = dict.fromkeys(("brand", "principal_name", "principal"))
    empty |= {"source": "own", "brand_tier": 1, "agent_count": 0, "agents": [], "suburbs": []}
    return page(format.AgencyPage, name, **empty | {"figures": format.Figures()} | fields)


def agent(name, at, **fields):
    empty = {"source": "own", "agency_history": [], "main_suburb": None, "suburbs": []}
    empty |= {"agency": ref(at), "figures": format.AgentFigures()}
    return page(format.AgentPage, name, **empty | fields)


def suburb(name, **fields):
    empty = dict.fromkeys(("postcode", "latitude", "longitude", "population"))
    empty |= {"state": "NSW", "harvest": "complete", "agency_count": 0, "agent_count": 0}
    empty |= {"agencies": [], "agents": [], "figures": format.Figures()}
    return page(format.SuburbPage, name, **empty | fields)


def write(folder, pages=(), *, base_url=None, redirects=(), search=None):
    """`search` is (section, name, detail) for each entry, if they are not just the pages."""
    files, counts, listed = {}, {}, []
    for section, kind in format.PAGES.items():
        some = [page for page in pages if isinstance(page, kind)]
        files |= {f"{section}/{page.slug}.json": page for page in some}
        files[f"{section}.json"] = [entry(page, section) for page in some]
        counts[section] = len(some)
        listed += [(section, page.name, "") for page in some]
    files["search.json"] = [
        format.SearchEntry(f"/{section}/{slugify(name)}", name, detail)
        for section, name, detail in search or listed
    ]
    files["redirects.json"] = [format.Redirect(*pair) for pair in redirects]
    files["manifest.json"] = format.Manifest(
        as_of=DAY, counts=counts, digest="", base_url=base_url, attributions=[CREDIT]
    )
    for name, value in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(msgspec.json.encode(value))
    if base_url:
        (folder / "sitemap.xml").write_text("<sitemapindex/>")
    return folder


def entry(page, section):
    return msgspec.convert(page, format.ENTRIES[section], from_attributes=True)


def crowded():
    """A page of each kind, with every part filled in, long names and large figures."""
    figures = format.Figures(**FIGURES)
    office = agency("Richardson & Wrench International Coolangatta", figures=figures)
    people = [_busy_agent(f"Konstantinos Papadopoulos-Featherstone {n}", office) for n in range(22)]
    place = suburb("Kurraba Point Woolloomooloo", postcode="2011", figures=figures)
    place.agency_count, place.agent_count = 1, len(people)
    results = {"sales": 1234, "total_value": 1_234_000_000, "current_listings": 120}
    place.agencies = [
        ref(office, format.RankedAgency, rank=1, ranked=True, is_primary_office=True, **results)
    ]
    place.agents = [
        ref(
            person,
            format.RankedAgent,
            rank=rank,
            ranked=True,
            lead_sales=1,
            agency_id=office.id,
            **results,
        )
        for rank, person in enumerate(people, 990)
    ]
    work = ref(place, format.Activity, state="NSW", sales=None, **_STOCK)
    people[0].main_suburb, people[0].suburbs, people[0].suburbs_served = work, [work], [ref(place)]
    office.phone, office.street_address = "02 5550 1234 ext 12345", "Level 1, 100 Esplanade"
    office.agents = [ref(people[0], format.Member, job_position="Auctioneer", photo_url=None)]
    office.suburbs = [ref(place, format.ServedSuburb, state="NSW", is_primary_office=True)]
    place.agents[1].rank, place.agents[5].ranked, place.agents[5].sales = 990, False, None
    place.agents[6].ranked, place.agents[6].sales = False, 0
    work.sales, people[0].other_agencies = 1, [ref(office)]
    people[0].market = msgspec.convert(FIGURES | {"share": 0.001}, format.Market)
    place.recent_sales = office.recent_sales = people[0].recent_sales = _sales(office, people[:2])
    suburbs = [entry(place, "suburbs")]
    state = page(format.StatePage, "Australian Capital Territory", suburb_count=1, suburbs=suburbs)
    return [people[0], office, place, state, *people[1:]]


_STOCK = {"current_listings": 120, "current_rentals": 345}


def _sales(office, people):
    home = {"id": "1", "date": DAY, "suburb": "Woolloomooloo", "property_type": "Semi-detached"}
    sellers = {"agency": ref(office), "agents": [*map(ref, people)]}
    shown = {"address": "1201/100-104 Cowper Wharf Roadway", "price": 12_345_000, "bedrooms": 4}
    return [format.Sale(**home, **sellers, **known) for known in (shown, dict.fromkeys(shown))] * 6


def _busy_agent(name, at):
    post = {"agency_id": at.id, "agency_slug": at.slug, "agency_name": at.name}
    return agent(
        name,
        at,
        job_position="Licensee-in-Charge and Business Development Manager",
        email="konstantinos@agents.example",
        website_url="https://agents.example/",
        linkedin_url="https://agents.example/in",
        profile_text="See https://agents.example/" + "long" * 20,
        figures=format.AgentFigures(**FIGURES),
        agency_history=[format.Post(**post, first_seen=DAY, until=DAY)],
        research=[format.Claim("years_active", 12, "https://news.example/a", "Twelve years.")],
    )


# Each kind of page in the site of `crowded()`.
ADDRESSES = [
    *("./", "search/", "no/such/page/"),
    *(f"{section}/{page.slug}/" for section, page in zip(format.PAGES, crowded(), strict=False)),
]
