"""What a reader makes of a file. The importer does the rest: ids, comparison, the log, the report.

A record's `fields` are named as in its profile. A field that is absent was not in the file, and
keeps the value that it had. One that is "" was blank in the file, and is cleared.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from ari_common.model.events.work import Json
from ari_common.model.places import Suburb
from ari_common.model.profiles import Listing
from ari_common.model.sources import OWN, Credit


class Party(Struct, frozen=True):
    """An agency or an agent, as one row gives it.

    `suburbs` are those served, or None if the file does not say. `id` is made for it if not given.
    """

    fields: Json
    suburbs: tuple[Suburb, ...] | None = None
    id: str | None = None


class Entry(Struct, frozen=True):
    """One row: an agency, some of its people, and perhaps a listing of theirs.

    The listing's `id` is the source's own or "", and its `agent_ids` are left to the importer.
    `notes` name values that were left out of a row that is otherwise sound.
    """

    line: int
    agency: Party
    agents: tuple[Party, ...] = ()
    listing: Listing | None = None
    notes: tuple[str, ...] = ()


class BadRow(Struct, frozen=True):
    line: int
    reason: str


class Reading(Struct, frozen=True):
    """`columns` gives the heading that fills each field. `rows` reads the file as it is asked.

    A file that cannot be understood raises AriError, at once or part of the way through.
    """

    rows: Iterator[Entry | BadRow]
    columns: dict[str, str] = {}
    unread: list[str] = []


class ReadOptions(Struct, frozen=True):
    """`--column`, `--state` and `--encoding`."""

    columns: dict[str, str] = {}
    state: str | None = None
    encoding: str = "utf-8-sig"


class FileReader(Struct, frozen=True, kw_only=True):
    """One KIND of `ari import KIND`. Open data names its own `source` and `credit`.

    `lists` are the kinds of record that its files give in full, and so may replace. Agencies and
    agents are otherwise only mentioned, which fills gaps and changes nothing that is known.
    """

    summary: str
    read: Callable[[Path, ReadOptions], Reading]
    lists: tuple[str, ...]
    source: str = OWN
    credit: Credit | None = None
