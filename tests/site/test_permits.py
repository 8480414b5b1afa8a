"""The site's permits, from a real export, in a browser."""

from datetime import date

import pytest

from ari_common.model.permits.records import Contractor, Permit
from ari_exporter.permits import search
from ari_exporter.site.building import build
from ari_exporter.site.rendering import Site
from tests.export.helpers import files_under, pages
from tests.export.test_permits import listed
from tests.permits.heron import Heron
from tests.site import exports
from tests.site.layout import glitches
from tests.site.test_phone_size import AXE, SERIOUS

# Of words that are published.
MARKUP = '</title><style>*{display:none}</style><input type=image>"'
GULL = Contractor(name="Gull & Daughters Roofing LLC", license_number="CCC1300001")
FIRST_FOUND = {
    "100 heron street": "100 Heron St",
    "100 Heron St., Sandpiper, FL 33000": "100 Heron St",
    "100 heron stre": "100 Heron St",
    "7 north saint john's avenue": "7 N St Johns Ave",
    "7 st johns": "7 N St Johns Ave",
    "12 fifth st apt 4": "12 5th St #4",
    "Apt. 4, 12 5th St": "12 5th St #4",
    "6 S.E. Gull Rd": "6 SE Gull Rd",
    "12 5th street": "12 5th St",
    "8 north rd": "8 North Rd",
    "9 av": "9 Avon Ct",
    "avon court": "9 Avon Ct",
    "33 tern": "33 Tern Way",
    "10-0000-000001": "100000000001",
    "bld 24/7": "BLD-24-7",
    "daughters roof": GULL.name,
    "gull and daughters": GULL.name,
    "ccc 1300001": GULL.name,
}

GUESSES = ["12 5th St Unit 5", "12 5th St #12", "6 NW Gull Rd", "6 Gull Rd", "9 Avon Rd"]
OPENED = ["12 5th St", "Unit 4, 12 5th St", "6 se gull road, osprey, fl"]

FIND_EACH = """async (queries) => {
  const search = await (await import("/permit-search.js")).open();
  const first = async (query) => [query, (await search.find(query)).entries[0]?.name ?? ""];
  return Promise.all(queries.map(first));
}"""
ARE_GUESSES = """async (queries) => {
  const search = await (await import("/permit-search.js")).open();
  const found = await Promise.all(queries.map((query) => search.find(query)));
  return queries.filter((_, n) => found[n].entries[0].isGuess);
}"""


@pytest.fixture
async def export(rig, monkeypatch):
    monkeypatch.setattr(search, "_LARGEST_SHARD", 12)
    heron = Heron(rig)
    await heron.open(parcels=2, permits=1)
    await heron.harvest()
    streets = ["7 N ST JOHNS AVE", "12 5TH ST #4", "12 5TH ST", "8 NORTH RD", "9 AVON CT"]
    streets += ["6 SE GULL RD", "6 NE GULL RD"]
    streets += [f"{n} TERN WAY" for n in range(1, 46)]
    work = {"type": "Reroof", "status": "Issued", "issued": date(2024, 9, 30), "valuation": 1e7}
    permits = [
        Permit(number=f"BLD-24-{n}", address=f"{street}, OSPREY, FL", contractors=(GULL,), **work)
        for n, street in enumerate(streets)
    ]
    odd = Permit(number="X1", description=MARKUP, url="javascript:alert(1)")
    await rig.append(listed(rig, *permits, odd))
    await rig.export()
    return rig.current


async def test_a_visitor_goes_from_an_address_to_its_permits_and_on_to_a_contractor(export, visit):
    tab, asked, faults = await visit(export, None), [], []
    tab.context.on("request", lambda request: asked.append(request.url))
    box = tab.get_by_role("searchbox")

    async def arrive(heading, *schemes):
        await tab.get_by_role("heading", level=1, name=heading).wait_for()
        await tab.wait_for_load_state()
        await tab.evaluate("document.querySelectorAll('details').forEach((d) => d.open = true)")
        faults.extend(await glitches(tab))
        if AXE.exists():
            for scheme in schemes:
                await tab.emulate_media(color_scheme=scheme)
                faults.extend(await tab.evaluate(SERIOUS))
        return await tab.inner_text("main")

    async def go(query, heading, *schemes):
        await box.fill(query)
        await box.press("Enter")
        return await arrive(heading, *schemes)

    if AXE.exists():
        await tab.add_init_script(path=AXE)
    await tab.reload()
    await arrive("building permits", "light")
    assert not [url for url in asked if url.endswith(".json")]

    parcel = await go("100 heron street", "100 Heron St", "light", "dark")
    assert "was searched for this parcel on" in parcel
    shards = {url for url in asked if "/permit-search/" in url}
    assert 0 < len(shards) <= 3 < len([*export.glob("permit-search/*")])
    await tab.click(".permit a[href*=contractors]")
    await tab.click(".sales a[href*='#permit-']")
    await tab.wait_for_selector(".permit:target")

    assert "has not been searched" in await go("9 avon court", "9 Avon Ct")
    await tab.get_by_role("link", name=GULL.name).click()
    assert "39 Tern Way" in await arrive(GULL.name, "dark")
    empty = await go("100000000001", "Parcel 100000000001")
    assert "portal for Sandpiper" in empty
    assert "showed no permits" in empty
    assert MARKUP in await go("x1", "Permit X1")
    assert await tab.locator("[type=image], [href^=javascript]").count() == 0

    await tab.goto("search/?q=tern+way")
    await tab.get_by_text("Only the first").wait_for()
    await tab.goto("./")
    found = await tab.evaluate(FIND_EACH, [*FIRST_FOUND])
    assert {query: name.split(",")[0] for query, name in found} == FIRST_FOUND
    assert await tab.evaluate(ARE_GUESSES, GUESSES + OPENED) == GUESSES
    assert faults == []


async def test_the_pages_of_addresses_that_join_a_parcel_lead_to_it(rig, tmp_path):
    addresses = ["5 Main Street, Osprey, FL 33001", "5 Main St, Osprey, FL", "5 Main St"]
    out, redirects = tmp_path / "site", tmp_path / "site" / "_redirects"

    async def publish(*permits):
        await rig.append(listed(rig, *permits))
        await rig.export()
        build(Site(rig.current, None), out)
        return {page.parent.name for page in out.glob("addresses/*/index.html")}

    first = await publish(Permit(number="A", address=addresses[1], parcel="0000"))
    second = await publish(*(Permit(number=f"B{n}", address=a) for n, a in enumerate(addresses)))
    assert [page["permit_count"] for page in pages(rig).values() if "permits" in page] == [4]
    third = await publish(Permit(number="C", address=addresses[0], parcel="7-71"))

    assert first < second == third
    parcel = rig.read("parcels/heron-771")
    assert (parcel["name"], parcel["city"], parcel["permit_count"]) == ("7-71", "Osprey 33001", 5)
    rules = {line for line in redirects.read_text().splitlines() if line.endswith(" 301")}
    assert rules == {f"/addresses/{slug}/ /parcels/heron-771/ 301" for slug in third}
    for slug in third:
        assert "url=../../parcels/heron-771/" in (out / f"addresses/{slug}/index.html").read_text()


async def test_permits_are_built_beside_a_directory_and_leave_no_trace_without(rig, tmp_path):
    await rig.append(listed(rig, Permit(number="X1", contractors=(GULL,))))
    await rig.export()
    out, agency = tmp_path / "site", exports.agency()

    build(Site(exports.write(rig.current, [agency]), None), out)
    both = files_under(out)
    build(Site(exports.write(tmp_path / "agents", [agency]), None), out)

    assert b'href="permits/"' in both["index.html"]
    assert {"permits/index.html", "contractors/gull-ccc1300001/index.html"} <= both.keys()
    assert [path for path in files_under(out) if "permit" in path] == []
    assert [page for page in out.rglob("*.html") if "permit" in page.read_text().lower()] == []
