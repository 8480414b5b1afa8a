"""`ari site` on real exports, as files and in a browser."""

import json
import shutil
from urllib.parse import urljoin, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from ari_common.errors import AriError
from ari_common.model.events.directory import AgentErased
from ari_exporter.site.building import build
from ari_exporter.site.rendering import Site
from tests.export.helpers import BASE_URL, corrected, files_under, mentions, pages
from tests.site.layout import glitches
from tests.support.rig import BONDI, MANLY

MARKUP = "</script><script>document.title='ran'</script><img src=x onerror=alert(1)>\""


async def test_the_site_is_built_from_a_copy_of_the_json_and_follows_it(rig):
    await rig.start_sandbox([BONDI, MANLY], shared_agencies=1)
    rig.set(depth="full", export_base_url=BASE_URL)
    agent, out = rig.agencies()[0].agents[0], rig.folder / "site"
    agent.last_name = "Zanzibar"
    await rig.run()
    await rig.append(corrected(rig, agent, first_name="Renamed"))
    await rig.export()
    shutil.copytree(rig.current, rig.folder / "copy")

    await rig.cli("site", "--from", "copy", "--out", out, nats_url="", database_url="")

    built = files_under(out)
    assert not (rig.folder / "home" / "postgres").exists()
    for path, page in pages(rig).items():
        html = LexborHTMLParser(built[f"{path}/index.html"])
        assert page["name"] in html.css_first("h1").text()
        assert html.css_first("footer a").text() == "Powered by Domain"
        assert bool(html.css("meta[content=noindex]")) != page["indexable"]
        for link in html.css("a"):
            if not urlsplit(href := link.attributes["href"]).scheme:
                assert urljoin(f"/{path}/", href)[1:] + "index.html" in built
    [moved] = rig.read("redirects")
    assert built["_redirects"].decode().splitlines()[1:-1] == [
        f"{moved['from']}/ {moved['to']}/ 301"
    ]
    assert f"{BASE_URL}/sitemap.xml".encode() in built["robots.txt"]

    await rig.append(AgentErased(at=rig.clock(), agent=agent.id))
    await rig.export()
    build(Site(rig.current, "Agents"), out)

    assert mentions(built, agent)
    assert mentions(files_under(out), agent) == []
    with pytest.raises(AriError, match="did not write"):
        build(Site(rig.current, "Agents"), rig.folder / "copy")
    with pytest.raises(AriError, match="There is no export"):
        Site(out, "Agents")


async def test_a_visitor_finds_an_agent_and_source_text_stays_text(rig, visit):
    await rig.start_sandbox(agents=8)
    agency = rig.agencies()[0]
    agent = agency.agents[0]
    agent.first_name, agent.last_name = "Zoë", "O'Zanzibar"
    await rig.run(depth="sales")
    # Written straight into the file, since ARI itself would have cleaned it.
    page = rig.page("agents", agent.id)
    page |= dict.fromkeys(("name", "profile_text", "job_position", "mobile", "email"), MARKUP)
    page |= {"website_url": "javascript:alert(1)", "json_ld": {"name": MARKUP}}
    (rig.current / "agents" / f"{page['slug']}.json").write_text(json.dumps(page))
    tab = await visit(shutil.copytree(rig.current, rig.folder / "copy"))
    url = tab.url

    async def arrive_at(path):
        await tab.wait_for_url(f"{url}{path}/")
        assert await glitches(tab) == []

    await tab.get_by_role("link", name="New South Wales").click()
    await arrive_at("states/nsw")
    await tab.get_by_role("link", name="Bondi").click()
    await arrive_at(f"suburbs/{BONDI.id}")
    await tab.click(f"a[href$='-{agency.id}/']")
    await arrive_at(f"agencies/{page['agency']['slug']}")
    await tab.get_by_role("searchbox").fill("zoe ozan")
    await tab.keyboard.press("Enter")
    await arrive_at(f"agents/{page['slug']}")

    assert await tab.inner_text("h1") == await tab.inner_text("blockquote") == MARKUP
    assert json.loads(await tab.text_content("script[type$='ld+json']")) == {"name": MARKUP}
    assert await tab.locator("script:not([type]), [onerror], [href^=javascript]").count() == 0
    assert (await tab.goto(f"{url}agents/nobody-1/")).status == 404
