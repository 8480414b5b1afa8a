"""States' pages, which list the suburbs that were published."""

from collections.abc import Iterable, Mapping

from ari_common.model.events.work import Json
from ari_common.model.format import Content, SourceCredit, StatePage, SuburbEntry
from ari_common.model.places import STATES
from ari_common.runtime.settings.export import ExportSettings
from ari_common.text import counted
from ari_exporter.sections.section import Section, thing


class States(Section[StatePage]):
    name = "states"

    def distinct_facts(self, page: StatePage) -> int:
        return len(page.suburbs)

    def json_ld(self, page: StatePage, settings: ExportSettings) -> Json:
        title, state = f"Real-estate agents in {page.name}", thing("State", name=page.name)
        return thing("CollectionPage", name=title, url=page.url, about=state)

    def detail(self, page: StatePage) -> str:
        return page.id


def state_pages(
    published: Iterable[SuburbEntry], credits: Mapping[str, set[SourceCredit]]
) -> list[StatePage]:
    """`credits` are those of each state's suburbs."""
    by_state: dict[str, list[SuburbEntry]] = {}
    for suburb in published:
        by_state.setdefault(suburb.state, []).append(suburb)
    return [
        StatePage(
            id=code,
            slug=code.lower(),
            name=STATES[code],
            content=Content(_text(code, suburbs), "fallback"),
            updated_on=None,
            lastmod=max(filter(None, (suburb.lastmod for suburb in suburbs)), default=None),
            attributions=sorted(credits[code]),
            suburb_count=len(suburbs),
            suburbs=suburbs,
        )
        for code, suburbs in by_state.items()
    ]


def _text(code: str, suburbs: list[SuburbEntry]) -> str:
    state = f"the {STATES[code]}" if code in ("ACT", "NT") else STATES[code]
    return (
        f"This directory lists real-estate agencies and agents for "
        f"{counted(len(suburbs), 'suburb')} in {state}."
    )
