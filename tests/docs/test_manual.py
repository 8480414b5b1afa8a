"""Keeps the docs in step with the code."""

import re
from pathlib import Path

import pytest

from ari_common.model import commands
from ari_common.model.commands.registry import COMMANDS, OWNERS
from ari_common.model.events.decoding import EVENT_TYPES
from ari_common.model.fields import field_names
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_common.runtime.settings.loading import TYPES, load_settings, variable
from ari_sources import seeds
from ari_sources.files.reading import ReadOptions
from tests.released.observing import every_command
from tools import reference

ROOT = Path(__file__).parents[2]
PAGES = {
    path: path.read_text() for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
TEXT = "\n".join(PAGES.values()).replace("\\\n", "")
NOT_SETTINGS = {"ARI_COMMANDS", "ARI_BLOBS", "ARI_TEST_SERVERS", "ARI_TEST_DOWNLOADS"}


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", PAGES[reference.FOLDER / page], re.DOTALL)[1]


def first_cells(page):
    return set(re.findall(r"^\| `(.*?)`", PAGES[reference.FOLDER / page], re.MULTILINE))


@pytest.mark.parametrize("name", ["commands.md", "settings.md", "events.md", "export.md"])
def test_the_generated_tables_are_current(name):
    page = PAGES[reference.FOLDER / name]

    assert reference.refreshed(page) == page, "Run `make docs`."


def test_every_setting_and_event_has_a_row_with_a_meaning():
    assert first_cells("settings.md") == set(map(variable, TYPES))
    assert first_cells("events.md") == {kind.__name__ for kind in EVENT_TYPES}
    for name in ("settings.md", "events.md"):
        assert re.findall(r".*\|  \|$", PAGES[reference.FOLDER / name], re.MULTILINE) == []


def test_every_command_is_described():
    page = PAGES[reference.FOLDER / "commands.md"]

    assert [name for name, _ in every_command() if f"| `{name}" not in page] == []


def test_every_setting_in_the_docs_exists():
    named = set(re.findall(r"\b(ARI_[A-Z0-9_]*[A-Z0-9])[`=]", TEXT)) - NOT_SETTINGS

    assert named <= set(map(variable, TYPES))


def test_the_readme_links_to_every_page():
    names = (str(path.relative_to(ROOT)) for path in PAGES if path.parent != ROOT)

    assert [name for name in names if f"]({name})" not in PAGES[ROOT / "README.md"]] == []


def test_every_flag_in_the_docs_exists():
    known = dict(every_command())
    for line, flags in re.findall(r"\b(ari(?: [a-z]+)+)([^`|#\n]*)", TEXT):
        if name := max((n for n in known if f"{line} ".startswith(f"{n} ")), key=len, default=None):
            options = {"--help", *(flag for param in known[name].params for flag in param.opts)}
            assert set(re.findall(r"(?<!\S)--[a-z-]+", flags.split("&&")[0])) <= options, line


def test_every_order_has_a_message_that_parses():
    lines = re.findall(r"nats pub ari\.commands\.(\w+) '(.*?)'", TEXT)

    assert {type(commands.parse(COMMANDS, name, body.encode())) for name, body in lines} == set(
        OWNERS
    )


def test_the_examples_load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ari.toml").write_text(example("settings.md", "toml"))
    Path("seeds.json").write_text(example("directory.md", "json"))

    assert load_settings({}).domain_daily_limit == 5000
    assert sum(len(e.agents) for e in seeds.read(Path("seeds.json"), ReadOptions()).rows) == 2
    for kind in (AgentProfile, AgencyProfile):
        assert ", ".join(f"`{name}`" for name in field_names(kind)) in TEXT


@pytest.mark.parametrize("page", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[path], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
