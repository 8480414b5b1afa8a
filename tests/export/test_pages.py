"""What pages say to a site and to search engines, and which of them the settings let out."""

from xml.etree import ElementTree

import jsonschema
import pytest

from ari_common.errors import AriError
from ari_common.frames import frame_of
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter import indexes
from tests.export.helpers import BASE_URL, assert_no_dangling_links, corrected, generated, pages
from tests.support.rig import BONDI, MANLY


def locations(xml):
    return [loc.text for loc in ElementTree.fromstring(xml).iterfind(".//{*}loc")]


@pytest.mark.quick
async def test_pages_carry_all_that_a_site_needs(rig):
    await rig.start_sandbox()
    rig.set(export_base_url=f"{BASE_URL}/", export_utm='{"utm_source": "our site"}')
    agency = rig.agencies()[0]
    full, bare, _ = agency.agents
    full.email, full.bio, full.mobile = "jo@example.com", "Knows the area. " * 20, "0491 570 156"
    full.photo, full.website = "https://example.com/jo.jpg", "https://example.com/jo"
    bare.bio = bare.photo = bare.phone = bare.mobile = None
    await rig.run()
    profile = "https://www.domain.com.au/jo?from=x"
    await rig.append(corrected(rig, full, domain_profile_url=profile))
    await rig.append(generated(rig, "agent", bare.id))
    await rig.export()

    rich, thin = rig.page("agents", full.id), rig.page("agents", bare.id)
    assert (rich["content"]["tier"], rich["indexable"]) == ("fallback", True)
    assert (thin["content"]["tier"], thin["indexable"]) == ("generated", False)
    assert rich["url"] == rich["json_ld"]["url"] == f"{BASE_URL}/agents/{rich['slug']}/"
    assert rich["json_ld"]["worksFor"]["url"] == rig.page("agencies", agency.id)["url"]
    assert rich["attributions"][0]["url"] == "https://www.domain.com.au/?utm_source=our+site"
    assert rich["domain_profile_url"] == f"{profile}&utm_source=our+site"
    files = rig.files()
    maps = [url.removeprefix(f"{BASE_URL}/") for url in locations(files["sitemap.xml"])]
    mapped = [url for name in maps for url in locations(files[name])]
    assert sorted(mapped) == sorted(p["url"] for p in pages(rig).values() if p["indexable"])
    assert rig.read("states/nsw")["suburbs"] == rig.read("suburbs")
    for name, schema in {"states/nsw": "state", "states": "states", "search": "search"}.items():
        jsonschema.validate(rig.read(name), rig.read(f"schema/{schema}"))
    assert not any(b"jo@example.com" in data for data in files.values())

    await rig.export(export_emails=True, export_base_url="")

    assert rig.page("agents", full.id)["json_ld"]["email"] == "jo@example.com"
    assert not list(rig.current.glob("sitemap*"))


async def test_without_listing_figures_the_pages_are_as_if_none_had_been_fetched(rig):
    await rig.start_sandbox([BONDI, MANLY], shared_agencies=1)
    await rig.run(export_listing_figures=False)
    without = pages(rig)
    await rig.run(depth="full")
    assert any(page.get("figures", {}).get("sales") for page in pages(rig).values())

    await rig.export(export_listing_figures=False)

    for path, page in pages(rig).items():
        assert not any(page.get("figures", {}).values())
        assert (page.get("for_sale"), page.get("main_suburb")) == (None, None)
        if path.startswith("suburbs/"):
            assert page == without[path]


async def test_publication_can_be_limited_and_no_link_dangles(rig):
    await rig.start_sandbox([BONDI, MANLY], shared_agencies=1)
    rig.set(depth="sales", export_max_loss=1, domain_concurrency=1)
    await rig.run(most_calls=16, export_complete_only=True)
    assert [(s["name"], s["harvest"]) for s in rig.read("suburbs")] == [("Bondi", "complete")]
    await rig.run(export_suburbs="manly")
    assert rig.ids("suburbs") == {MANLY.id}
    assert str(rig.agencies(BONDI)[0].id) not in rig.ids("agencies")
    assert_no_dangling_links(rig)
    with pytest.raises(AriError, match="'Manley', which is not in the list"):
        await rig.export(export_suburbs="Bondi NSW, Manley")

    ready, other, _ = rig.agencies()
    written = [("agent", ready.agents[1].id), ("agent", other.agents[0].id), ("agency", ready.id)]
    await rig.append(*(generated(rig, *page) for page in [*written, ("suburb", BONDI.id)]))
    manifest = await rig.export(export_min_tier="generated")

    assert manifest.counts == {"agents": 1, "agencies": 1, "suburbs": 1}
    assert rig.ids("agents") == {str(ready.agents[1].id)}
    assert_no_dangling_links(rig)


async def test_lastmod_moves_when_a_page_changes_and_not_when_it_is_only_fetched(rig):
    await rig.start_sandbox([BONDI, MANLY], listings=0)
    rig.set(depth="sales", refresh_days=1)
    first, second, _ = rig.agencies()
    rig.world.add_sale(second.id, [second.agents[0].id])
    await rig.run()

    async def moved_by_a_refresh(days):
        rig.next_day(days)
        await rig.run()
        today = rig.clock().date().isoformat()
        assert rig.page("agents", first.agents[0].id)["updated_on"] == today
        return {page["id"] for page in pages(rig).values() if page["lastmod"] == today}

    first.agents[1].mobile = "0491 570 157"
    assert await moved_by_a_refresh(2) == {str(first.agents[1].id)}
    rig.world.remove_agent(first.agents[2].id)
    assert await moved_by_a_refresh(2) == {str(first.id), BONDI.id, "NSW"}
    rig.world.add_sale(first.id, [first.agents[0].id], sold_on=rig.clock().date())
    assert await moved_by_a_refresh(2) == {str(first.agents[0].id), str(first.id), BONDI.id, "NSW"}


def test_sitemaps_are_split_at_50000_addresses():
    agents = [("", "", f"jo-{n}", "2026-01-02", True, "", "", "", "") for n in range(50_001)]
    lines = dict.fromkeys(["agencies", "suburbs", "states"], frame_of([], indexes.LINE))
    lines["agents"] = frame_of(agents, indexes.LINE)

    made = indexes.files(lines, [], ExportSettings(base_url=f"{BASE_URL}/a&b"), [])

    maps = {name: data for name, data in made if name.endswith(".xml")}
    assert {name: len(locations(xml)) for name, xml in maps.items()} == {
        "sitemap-agents-1.xml": 50_000,
        "sitemap-agents-2.xml": 1,
        "sitemap.xml": 2,
    }
