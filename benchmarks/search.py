"""How soon the site's search answers a keystroke, among 150,000 agents."""

import gzip
import random
import shutil
import statistics
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from playwright.async_api import Page, async_playwright

from ari_exporter.site.preview import previewing
from benchmarks.measuring import REPEATS, report
from tests.site import exports

AGENTS, PLACES, SEARCHES = 150_000, 15_000, 40
_SYLLABLES = [a + b + c for a in "bcdghjklmnprstvw" for b in "aeiou" for c in ("", "n", "r", "s")]
# From each keystroke to the end of the frame that shows its suggestions.
_STOPWATCH = """() => {
  let pressed;
  document.addEventListener("keydown", (event) => (pressed = event.timeStamp));
  window.answered = () => new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (document.querySelector(".suggestions").textContent === "Searching…") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    }).observe(document.querySelector(".suggestions"), { childList: true });
  });
}"""


def names(chance: random.Random, distinct: int, count: int) -> list[str]:
    """As with real names, a few are very common and most are rare."""
    words = ["".join(chance.choices(_SYLLABLES, k=chance.randint(2, 3))) for _ in range(distinct)]
    weights = list(accumulate(1 / (rank + 10) for rank in range(distinct)))
    return [word.title() for word in chance.choices(words, cum_weights=weights, k=count)]


def entries(chance: random.Random) -> list[tuple[str, str, str]]:
    suburbs, brands = names(chance, 60_000, PLACES), names(chance, 3_000, PLACES)
    offices = [f"{b} Real Estate {s}" for b, s in zip(brands, suburbs, strict=True)]
    people = zip(names(chance, 8_000, AGENTS), names(chance, 80_000, AGENTS), strict=True)
    return [
        *(("suburbs", name, f"NSW {2000 + n % 1000}") for n, name in enumerate(suburbs)),
        *(("agencies", name, f"{name.split()[-1]} NSW") for name in offices),
        *(("agents", f"{first} {last}", chance.choice(offices)) for first, last in people),
    ]


def queries(chance: random.Random, listed: list[tuple[str, str, str]]) -> list[str]:
    """Half lack a letter. The last two are among the costliest: broad, and long."""
    wanted = [name for _, name, _ in chance.sample(listed, SEARCHES)]
    mistyped = [name[:2] + name[3:] for name in wanted[::2]]
    return [*wanted[1::2], *mistyped, "real estate nsw", " ".join(listed[-1][1:])]


async def keystrokes(tab: Page, query: str) -> list[float]:
    times = []
    await tab.get_by_role("searchbox").select_text()
    for key in query:
        await tab.evaluate("() => { window.answer = answered(); }")
        await tab.keyboard.press(key)
        times.append(await tab.evaluate("answer"))
    return times


async def measure(tab: Page, typed: list[str]) -> None:
    started = time.perf_counter()
    await tab.get_by_role("searchbox").fill("b")
    await tab.wait_for_selector(".see-all")
    report("Loading the index from this machine", time.perf_counter() - started, "s")
    await tab.evaluate(_STOPWATCH)
    # Whole rounds, so that the index has forgotten a query before it is typed again.
    rounds = [[t for query in typed for t in await keystrokes(tab, query)] for _ in range(REPEATS)]
    times = [statistics.median(same_key) for same_key in zip(*rounds, strict=True)]
    report(f"Keystroke to results, median of {len(times)}", statistics.median(times), "ms")
    report("The same, 95th percentile", statistics.quantiles(times, n=20)[-1], "ms", under=100)
    report("The same, slowest", max(times), "ms", under=100)


async def main() -> None:
    chance = random.Random(1)
    listed = entries(chance)
    with tempfile.TemporaryDirectory() as folder:
        export = exports.write(Path(folder), search=listed)
        index = (export / "search.json").read_bytes()
        report("search.json", len(index) / 1e6, "MB")
        report("The same, with gzip", len(gzip.compress(index, 6)) / 1e6, "MB")
        async with async_playwright() as driver, previewing(export, "Agents", 0) as url:
            browser = await driver.chromium.launch(executable_path=shutil.which("chromium"))
            tab = await browser.new_page(viewport={"width": 360, "height": 700})
            await tab.goto(url)
            await measure(tab, queries(chance, listed))
