"""Keeps the docs in step with the code."""

import re
from pathlib import Path

import pytest
from ari_processor.seed import read_seeds

from ari_common.clock import system_clock
from ari_common.model import commands
from ari_common.model.commands.registry import COMMANDS, OWNERS
from ari_common.model.events.decoding import EVENT_TYPES
from ari_common.model.fields import field_names
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_common.runtime.settings.loading import TYPES, load_settings, variable
from tests.released.observing import every_command

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}
TEXT = "\n".join(PAGES.values())
NOT_SETTINGS = {"ARI_COMMANDS", "ARI_BLOBS", "ARI_TEST_SERVERS", "ARI_TEST_DOWNLOADS"}


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", PAGES[ROOT / "docs" / page], re.DOTALL)[1]


def test_the_settings_in_the_docs_are_those_in_the_code():
    documented = set(re.findall(r"`(ARI_[A-Z0-9_]*[A-Z0-9])[`=]", TEXT)) - NOT_SETTINGS

    assert documented == set(map(variable, TYPES))


def test_every_event_is_described():
    assert [kind.__name__ for kind in EVENT_TYPES if f"`{kind.__name__}`" not in TEXT] == []


def test_every_command_is_described():
    assert [name for name, _ in every_command() if name not in TEXT] == []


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
    assert len(read_seeds(Path("seeds.json"), system_clock()).agents) == 2
    for kind in (AgentProfile, AgencyProfile):
        assert ", ".join(f"`{name}`" for name in field_names(kind)) in TEXT


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[path], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
