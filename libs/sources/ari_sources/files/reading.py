"""What a reader makes of a file. The importer does the rest: ids, comparison, the log, the report.

A record's `fields` are named as in its profile. A field that is absent was not in the file, and
keeps the value that it had. One that is "" was blank in the file, and is cleared.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from ari_common.model.events.work import Json
from ari_common.model.permits.records import Permit
from ari_common.model.places import Census, Suburb
from ari_common.model.profiles import Listing
from ari_common.model.sources import OWN, Credit

if TYPE_CHECKING:
    import polars as pl

TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
AGENT_POSITIONS = (1, 2, 3, 4)


class Party(Struct, frozen=True):
    """An agency or an agent, as one row gives it.

    `suburbs` are those served, or None if the file does not say. `id` is made for it if not given,
    from `key` if there is one: the source's own id for it. One that `is_private` has no page.
    A feed may give an agent's key without their name, and None leaves them as private as they were.
    """

    fields: Json
    suburbs: tuple[Suburb, ...] | None = None
    id: str | None = None
    key: str | None = None
    is_private: bool | None = False


# An agency, and those of its people who had a part.
Seller = tuple[Party, tuple[Party, ...]]


class Entry(Struct, frozen=True):
    """One row: an agency, and some of its people.

    `notes` name values that were left out of a row that is otherwise sound. `file` names the member
    of a folder or zip, here and in every kind of row.
    """

    line: int
    agency: Party
    agents: tuple[Party, ...] = ()
    notes: tuple[str, ...] = ()
    file: str | None = None


class Sales(Struct, frozen=True):
    """A table's sound rows, with the fields of `listing_columns` that it gives, and these columns:

    `line`. `notes`, one to a line. `sellers`, a position in the list of that name: a sale may have
    no agency, or several. `price_is_hidden` and `address_is_hidden`, null unless the row says. The
    importer drops what is hidden, until a row of that source says False. `price_is_unread`.
    `is_private`, if the row says that no agency sold it.
    """

    rows: "pl.DataFrame"
    sellers: Sequence[Sequence[Seller]]


class Sale(Struct, frozen=True):
    """One of those rows, for a person to check."""

    line: int
    agency: Party | None
    agents: tuple[Party, ...]
    listing: Listing
    notes: tuple[str, ...] = ()
    hides: dict[str, bool] = {}


class ListingUpdate(Struct, frozen=True):
    """One message of a feed, about the listing `key` of the office with the code `office`.

    `fields` are those of Listing that it gives, ready for JSON, with None for one that it clears
    or hides. `hides_price` (the sold price), `hides_list_price`, `hides_address` and `hides_suburb`
    are among them if it says either way. `agents` are by position: None clears one, and one that is
    absent is unchanged.
    """

    line: int
    file: str | None
    office: str
    key: str
    at: datetime
    fields: Json
    agents: dict[int, Party | None] = {}
    notes: tuple[str, ...] = ()


class ListingUpdates(Struct, frozen=True):
    """Some of those as rows of text, which are small and pass quickly between processes.

    A row has the line, file, office, key and time, the fields as JSON, the suburb, state and
    postcode among them, and as JSON each position's agent. `notes` have a file and a line.
    """

    rows: list[tuple[object, ...]]
    notes: list[tuple[str | None, int, str]]
    sample: list[ListingUpdate]


class SuburbCensus(Struct, frozen=True):
    """`district` tells apart namesakes in one state. The suburb has no postcode."""

    line: int
    suburb: Suburb
    district: str | None
    census: Census


class PermitRows(Struct, frozen=True):
    """Some thousands of permits, one for each number, made from `rows` sound rows.

    A note begins "line N: " if it has a line.
    """

    rows: int
    permits: list[Permit]
    notes: tuple[str, ...] = ()


class SuburbList(Struct, frozen=True):
    """`repeats` counts the rows merged into them, and `unwanted` the suburbs not asked for."""

    suburbs: list[Suburb]
    repeats: int
    unwanted: int


class PageVisits(Struct, frozen=True):
    """`path` is like `agents/SLUG`, or None for a URL that is no page's."""

    path: str | None
    clicks: int
    impressions: int


class BadRow(Struct, frozen=True):
    line: int
    reason: str
    file: str | None = None


class LeftOut(Struct, frozen=True):
    """A row that is sound but not wanted. `reason` is a fixed phrase, to count by.

    With a `key`, it retires the agency that an earlier import stored under that key.
    """

    line: int
    reason: str
    file: str | None = None
    key: str | None = None
    notes: tuple[str, ...] = ()


Sound = Entry | Sales | ListingUpdates | SuburbCensus | SuburbList | PageVisits | PermitRows
Row = Sound | BadRow | LeftOut


class Reading(Struct, frozen=True):
    """`columns` gives the heading that fills each field. `rows` reads the file as it is asked.

    A file that cannot be understood raises AriError, at once or part of the way through.
    One that names itself has its own `source` and `credit`.
    """

    rows: Iterator[Row]
    columns: dict[str, str] = {}
    unread: list[str] = []
    source: str | None = None
    credit: Credit | None = None


class ReadOptions(Struct, frozen=True):
    """`--column`, `--state`, `--encoding` and `--min-confidence`."""

    columns: dict[str, str] = {}
    state: str | None = None
    encoding: str = "utf-8-sig"
    min_confidence: float = 0.5  # Under this, a place is more likely not to exist.


class FileReader(Struct, frozen=True, kw_only=True):
    """One KIND of `ari import KIND`. Open data names its own `source` and `credit`.

    `lists` are the kinds of record that its files give in full, and so may replace. Agencies and
    agents are otherwise only mentioned, which fills gaps and changes nothing that is known.
    A reader that `is_feed` yields updates. Fields from one that `is_open_data` come last on a page.
    One that `has_confidence` heeds `min_confidence`.

    In a folder, each file with one of the `suffixes` stands or falls alone. With none, a folder is
    read as one thing. Unless it `is_of_directory`, it is no source of pages, and has no credit.
    """

    summary: str
    read: Callable[[Path, ReadOptions], Reading]
    lists: tuple[str, ...]
    source: str = OWN
    credit: Credit | None = None
    is_feed: bool = False
    is_open_data: bool = False
    has_confidence: bool = False
    suffixes: tuple[str, ...] = ()
    may_be_empty: bool = False
    is_of_directory: bool = True
