"""Which pages the events since the last export can have changed."""

from contextlib import aclosing
from dataclasses import dataclass, field

from ari_common.model.events import Event
from ari_common.model.events.content import (
    AgentResearched,
    AgentTextPinned,
    AgentTextWritten,
    PageEvent,
)
from ari_common.model.events.directory import AgencyCorrected, AgencyFetched, AgentSeeded, Personal
from ari_common.model.events.permits import PermitEvent
from ari_common.model.facts import SECTION_OF
from ari_common.runtime.database import Connection
from ari_common.runtime.log import Log
from ari_common.runtime.reader import Reader
from ari_exporter.selection import SQL, Selection

# Past this, making every page is no slower than working out which to make.
_MOST_EVENTS = 20_000


def _no_pages() -> Selection:
    return {section: set() for section in SECTION_OF.values()}


@dataclass
class Changes:
    """A change to `facts` can show on other pages too. A change to `texts` cannot."""

    facts: Selection = field(default_factory=_no_pages)
    texts: Selection = field(default_factory=_no_pages)
    parcels: bool = False

    def note(self, event: Event) -> bool:
        """False if the event could have changed any page, as any kind not named here could."""
        if isinstance(event, PageEvent):
            kind, _, id = event.page.partition("-")
            self.texts[SECTION_OF[kind]].add(id)
        elif isinstance(event, AgentTextWritten | AgentTextPinned | AgentResearched):
            self.texts["agents"].add(str(event.agent))
        elif isinstance(event, Personal) and not isinstance(event, AgentSeeded):
            self.facts["agents"].add(str(event.agent))
        elif isinstance(event, AgencyFetched | AgencyCorrected):
            self.facts["agencies"].add(str(event.agency))
        elif isinstance(event, PermitEvent):
            self.parcels = True
        else:
            return False
        return True

    async def pages(self, connection: Connection) -> Selection:
        changed = (list(map(int, self.facts[section])) for section in ("agents", "agencies"))
        [reached] = await connection.fetch(SQL["reached"], *changed)
        return {section: ids | set(reached[section]) for section, ids in self.texts.items()}


async def between(log: Log, after: int, last: int) -> Changes | None:
    """None if every page must be made again."""
    if not 0 <= last - after <= _MOST_EVENTS:
        return None
    changes = Changes()
    async with aclosing(Reader(log, after=after)) as reader:
        async for batch in reader.up_to(last):
            events = (
                envelope.event for envelope in batch if envelope.event and envelope.seq <= last
            )
            if not all(changes.note(event) for event in events if event.changes_export):
                return None
    return changes
