"""Every kind of page, as full as it gets, on a small phone."""

from pathlib import Path

import pytest

from tests.site import exports
from tests.site.layout import glitches

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)"""


async def views(tab):
    """Shows each in turn, and yields its name."""
    for address in exports.ADDRESSES:
        await tab.goto(address)
        await tab.evaluate("document.querySelectorAll('details').forEach((d) => d.open = true)")
        yield address
    await tab.goto("search/?q=k")
    await tab.wait_for_selector(".all a")
    yield "all results"
    await tab.goto("./")
    await tab.get_by_role("searchbox").fill("k")
    await tab.wait_for_selector(".see-all")
    yield "suggestions"


@pytest.fixture
async def tab(tmp_path, visit):
    return await visit(exports.write(tmp_path, exports.crowded()), "Northern Beaches Agent Finder")


async def test_nothing_is_clipped_broken_or_overlapping(tab):
    assert [(view, *glitch) async for view in views(tab) for glitch in await glitches(tab)] == []


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed: run `npm ci`")
async def test_axe_finds_no_serious_violation_in_light_or_dark(tab):
    await tab.add_init_script(path=AXE)
    violations = []
    async for view in views(tab):
        for scheme in ("light", "dark"):
            await tab.emulate_media(color_scheme=scheme)
            violations += [(view, scheme, found) for found in await tab.evaluate(SERIOUS)]

    assert violations == []
