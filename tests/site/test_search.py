"""Search, in a browser."""

from urllib.parse import urlsplit

from tests.site import exports

SMITHS = [("agents", f"Pat{n} Smith", "Heron Realty") for n in range(1_100)]
ENTRIES = [
    ("agents", "Al Bondi", "Heron Realty"),
    ("agencies", "Bondi Realty", "Bondi NSW"),
    *(("suburbs", name, "NSW 2026") for name in ("Bondi Beach", "North Bondi", "Bondi")),
    ("suburbs", "St Kilda East", "VIC 3183"),
    ("suburbs", "St Kilda", "VIC 3182"),
    ("suburbs", "Victoria Park", "WA 6100"),
    ("states", "Victoria", "VIC"),
    ("agencies", "L.J. Heron", "Manly NSW"),
    ("agencies", "Raine & Thorne", "Manly NSW"),
    *(("agents", name, "L.J. Heron") for name in ("Mary-Anne O'Brien", "Zoë McKay", "Ian Ng")),
    *(("agents", name, "Heron Realty") for name in ("Jo van der Berg", "Søren Đặng", "王伟")),
    *(("agents", name, "Heron Realty") for name in ("Kim Smyth", "Kim Smithers", "<b>Kit</b>")),
    *SMITHS,
]
SPELLINGS = {
    "Mary-Anne O'Brien": ["maryanne obrien", "Mary Anne O Brien", "o\u2019brien, mary", "o brien"],
    "Zoë McKay": ["zoe mc kay", "ZOEMCKAY", "  mckay   zoë ", "zo emckay", "zoe lj heron"],
    "Jo van der Berg": ["jo vanderberg", "vander berg", "van-der-berg jo"],
    "Søren Đặng": ["soren dang"],
    "王伟": ["王伟", "王"],
    "L.J. Heron": ["lj heron", "l j heron", "ljheron", "lj heron manly"],
    "Raine & Thorne": ["raine and thorne", "raine&thorne", "raine thorne"],
    "St Kilda": ["st. kilda", "stkilda", "3182", "st kilda vic"],
    "Bondi": ["bond", "bondi nsw", "bondi 2026"],
}
FIND = """async (queries) => {
  const { SearchIndex } = await import("./search-index.js");
  const index = new SearchIndex(await (await fetch("search.json")).json());
  return queries.map((query) => index.find(query).slice(0, 8).map((entry) => entry.name));
}"""


def typos(name):
    """Every letter dropped, changed, swapped with the next, or with another beside it."""
    for at in range(len(name)):
        before, letter, after = name[:at], name[at], name[at + 1 :]
        yield before + after
        yield before + "x" + letter + after
        yield before + letter + "x" + after
        yield before + after[:1] + letter + after[1:]
        if letter.isalpha():
            yield before + "x" + after


async def test_the_best_match_is_first_however_it_is_typed(tmp_path, visit):
    tab = await visit(exports.write(tmp_path, search=ENTRIES))
    wanted = {name: name for _, name, _ in ENTRIES[: -len(SMITHS)]}
    wanted |= {query: name for name, queries in SPELLINGS.items() for query in queries}
    for name in ("Mary-Anne O'Brien", "Zoë McKay", "Ian Ng", "Bondi", "Jo van der Berg"):
        wanted |= dict.fromkeys(typos(name), name)

    found = dict(zip(wanted, await tab.evaluate(FIND, list(wanted)), strict=True))

    assert {query: names for query, names in found.items() if names[:1] != [wanted[query]]} == {}
    assert found["Bondi"] == ["Bondi", "Bondi Beach", "North Bondi", "Bondi Realty", "Al Bondi"]
    assert await tab.evaluate(FIND, ["kim smith"]) == [["Kim Smithers", "Kim Smyth"]]
    assert await tab.evaluate(FIND, ["2027", "qqqq", "(.*", "", "a1" * 500]) == [[]] * 5


async def test_every_match_can_be_reached_and_names_stay_text(tmp_path, visit):
    tab = await visit(exports.write(tmp_path, search=ENTRIES, base_url="https://a.example/find"))

    await tab.get_by_role("searchbox").fill("smith")
    await tab.get_by_role("link", name="See all 1,102 results").click()
    for shown in range(100, 1_102, 100):
        await tab.locator(".all a").nth(shown - 1).wait_for()
        await tab.locator("#more").dispatch_event("click")
    await tab.locator("#more").wait_for(state="hidden")

    names = await tab.locator(".all b").all_inner_texts()
    assert names == [*(name for _, name, _ in SMITHS), "Kim Smithers", "Kim Smyth"]
    await tab.goto("search/?q=<b>kit")
    assert await tab.inner_text(".all b") == "<b>Kit</b>"
    assert await tab.inner_text("#found") == "1 result for “<b>kit”"


async def test_no_page_loads_the_index_until_its_box_is_used(tmp_path, visit):
    tab, asked = await visit(exports.write(tmp_path, exports.crowded())), set()
    tab.context.on("request", lambda request: asked.add(urlsplit(request.url).path))
    search = {"/search.json", "/ufuzzy.js", "/search-worker.js"}

    for address in exports.ADDRESSES:
        await tab.goto(address)
        assert (asked & search, tab.workers) == (set(), [])
    await tab.get_by_role("searchbox").fill("kurraba")
    await tab.keyboard.press("Enter")

    await tab.wait_for_url("**/suburbs/kurraba-point-woolloomooloo/")
    assert "/search.json" in asked


async def test_a_search_that_could_not_be_loaded_says_so_and_is_tried_again(tmp_path, visit):
    tab = await visit(exports.write(tmp_path, search=ENTRIES[:1]))
    (tmp_path / "search.json").write_text("[")

    await tab.get_by_role("searchbox").fill("al")
    await tab.get_by_text("could not be loaded").wait_for()
    exports.write(tmp_path, search=ENTRIES[:1])
    await tab.get_by_role("searchbox").fill("al b")

    await tab.get_by_role("link", name="Al Bondi").wait_for()
