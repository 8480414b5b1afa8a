"""One file for each kind of page."""

from typing import Any

from ari_exporter.sections.agencies import Agencies
from ari_exporter.sections.agents import Agents
from ari_exporter.sections.section import Section
from ari_exporter.sections.states import States
from ari_exporter.sections.suburbs import Suburbs

SECTIONS: dict[str, Section[Any]] = {
    section.name: section for section in (Agents(), Agencies(), Suburbs(), States())
}
