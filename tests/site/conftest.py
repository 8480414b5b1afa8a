import shutil
from contextlib import AsyncExitStack

import pytest

from ari_exporter.site.preview import previewing


@pytest.fixture
async def browser():
    playwright = pytest.importorskip("playwright.async_api", reason="playwright is not installed")
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    async with playwright.async_playwright() as driver:
        browser = await driver.chromium.launch(executable_path=program)
        yield browser
        await browser.close()


@pytest.fixture
async def visit(browser):
    """Previews an export, and opens its home page on a phone."""
    errors = []

    async def visit(export, title="Agents"):
        url = await previews.enter_async_context(previewing(export, title, 0))
        tab = await browser.new_page(viewport={"width": 360, "height": 700}, base_url=url)
        await tab.route(lambda address: not address.startswith(url), lambda route: route.abort())
        tab.on("pageerror", lambda error: errors.append(error))
        await tab.goto("./")
        return tab

    async with AsyncExitStack() as previews:
        yield visit
    assert errors == []
