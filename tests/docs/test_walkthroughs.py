"""Runs the manual's commands as a reader would, and compares what they print with the page."""

import asyncio
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STEP = re.compile(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)
END_OF_STEP = "--- end of step ---"
SERVERS = ("ARI_NATS_URL", "ARI_DATABASE_URL", "ARI_DATABASE_READ_URL")


@pytest.fixture
def clone(tmp_path):
    """Its `make install` has nothing to do: its `ari` is the one under test."""
    clone = tmp_path / "ari"
    shutil.copytree(ROOT / "examples", clone / "examples")
    (programs := clone / ".venv" / "bin").mkdir(parents=True)
    (clone / "Makefile").write_text("install:\n\t@true\n")
    (programs / "activate").write_text(f"PATH={shlex.quote(str(programs))}:$PATH\n")
    (programs / "ari").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m ari "$@"\n')
    (programs / "ari").chmod(0o755)
    return clone


async def follow(rig, clone, *pages):
    """All in one shell. A preview would never end, so the site is built in its place."""
    steps = [step for page in pages for step in STEP.findall((ROOT / page).read_text())]
    script = "".join(
        f"set {'+e' if shown.startswith('Error:') else '-e'}\n{commands}echo {END_OF_STEP}\n"
        for commands, shown in steps
    )
    inherited = {name: text for name, text in os.environ.items() if not name.startswith("ARI_")}
    own = {name: rig.env[name] for name in SERVERS} | {"XDG_DATA_HOME": str(rig.folder / "data")}
    shell = await asyncio.create_subprocess_exec(
        *("bash", "-c", script.replace("ari site --serve", "ari site")),
        cwd=clone,
        env=inherited | own,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output = (await shell.communicate())[0].decode()
    assert shell.returncode == 0, output
    for (commands, shown), printed in zip(steps, output.split(END_OF_STEP)[:-1], strict=True):
        assert not shown or matches(shown, printed), f"{commands}printed:{printed}"


def matches(shown, printed):
    """Spacing does not count, and `...` stands for anything."""
    parts = (re.escape(" ".join(part.split())) for part in shown.split("..."))
    return re.fullmatch(".*".join(parts), " ".join(printed.split()))


async def test_the_readme_makes_a_site_in_three_commands(rig, clone):
    await follow(rig, clone, "README.md")

    page = (rig.folder / "data/ari/site/suburbs/marrickville-nsw-2204/index.html").read_text()
    assert "14 sales in Marrickville" in page
    assert "Domain" not in page


async def test_the_tutorial_ends_in_a_site_that_can_be_published(rig, clone):
    await follow(rig, clone, "docs/tutorial.md")

    site, address = rig.folder / "my-directory/public", "agents/imogen-ashgrove-r423921edc0e269/"
    page = (site / address / "index.html").read_text()
    assert all(text in page for text in ("Director", "11 sales", "Inner West Agents"))
    assert f"https://agents.example.com/{address}" in (site / "sitemap-agents-1.xml").read_text()


async def test_the_guide_to_duplicates_goes_on_from_the_tutorial(rig, clone):
    await follow(rig, clone, "docs/tutorial.md", "docs/how-to/settle-duplicates.md")

    assert await rig.query("select from judgements where relation = 'different'")


async def test_the_guides_go_on_from_the_tutorial(rig, clone):
    guides = (f"docs/how-to/{name}.md" for name in ("use-your-own-data", "take-someone-down"))
    await follow(rig, clone, "docs/tutorial.md", *guides)

    files = [path for path in (rig.folder / "my-directory/public").rglob("*") if path.is_file()]
    assert files
    assert [path for path in files if "Ashgrove" in path.read_text()] == []
