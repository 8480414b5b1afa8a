"""Reads files to their end before anything is stored, so that one that fails loads nothing.

Listings wait in a temporary database, since millions would not fit in memory.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from ari_common.errors import AriError
from ari_common.model.ids import digest_of
from ari_common.model.profiles import AgencyProfile, AgentProfile, Listing
from ari_common.runtime.database import named_sql
from ari_processor.importing.identity import listing_key
from ari_processor.importing.report import Report
from ari_sources.files.reading import (
    BadRow,
    Entry,
    FileReader,
    LeftOut,
    ListingUpdate,
    Party,
    Reading,
    ReadOptions,
    Row,
    SuburbCensus,
)
from ari_sources.files.report import SAMPLE_ROWS, FileReport

SQL = named_sql(__package__, "staging.sql")

_COUNTED = ("sold", "live")
_NOTHING_MORE = (None,) * 7
_ROWS_BETWEEN_UPDATES = 10_000
_encode = msgspec.json.Encoder().encode

StagedRow = tuple[object, ...]


class Where(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


@dataclass(slots=True)
class Variant:
    """One way in which rows give an agency or an agent. `agency` is the number of an agent's.

    An agency's `is_alone` if some row gives it with no agent. `newest` is the date of the last
    sale or message that gives it.
    """

    number: int
    encoded: bytes
    first_seen: Where
    agency: int | None
    rows: int = 0
    is_alone: bool = False
    newest: date | None = None

    @property
    def party(self) -> Party:
        return msgspec.json.decode(self.encoded, type=Party)

    @property
    def as_of(self) -> datetime | None:
        if self.newest is None or isinstance(self.newest, datetime):
            return self.newest
        return datetime(*self.newest.timetuple()[:3], tzinfo=UTC)


class Staged:
    """`places` counts the rows of each suburb's name, state and postcode.

    With no `source`, it is the one that the files name, or else the reader's. `office_names` are
    by the codes that a feed uses.
    """

    def __init__(
        self, reader: FileReader, source: str | None, office_names: Mapping[str, str] = {}
    ) -> None:
        self.reader, self.credit, self.office_names = reader, reader.credit, office_names
        self.report = Report(source=source or reader.source)
        self.places: Counter[tuple[str, str, str | None]] = Counter()
        self.sales_by_day: Counter[date] = Counter()
        self.census: dict[str, list[SuburbCensus]] = defaultdict(list)
        self.unwanted_keys: set[str] = set()
        self.people: dict[str, Where] = {}
        self.database = sqlite3.connect("", check_same_thread=False)
        self.database.executescript(SQL["create"])
        self._is_named = source is not None
        self._variants: dict[tuple[int | None, bytes], Variant] = {}
        for code in office_names:
            self._office(code, Where("--agency", 1)).rows = 0

    @property
    def variants(self) -> list[Variant]:
        """An agency's comes before those of its agents."""
        return list(self._variants.values())

    def close(self) -> None:
        self.database.close()

    def read(
        self, paths: Sequence[Path], options: ReadOptions, progress: Callable[[int], None]
    ) -> None:
        report = self.report
        for path in paths:
            reading, sound = self.reader.read(path, options), report.rows - report.skipped.count
            self._take_credit(path, reading)
            report.files.append(FileReport(str(path), reading.columns, reading.unread))
            self.database.executemany(SQL["stage"], self._staged(path.name, reading.rows, progress))
            if report.rows - report.skipped.count == sound:
                causes = "".join(f"\n  {cause}" for cause in report.skipped.first[-5:])
                raise AriError(
                    f"{path} has no row that can be used, so nothing was loaded.{causes}"
                )

    def _take_credit(self, path: Path, reading: Reading) -> None:
        if self.report.files and reading.credit and reading.credit != self.credit:
            raise AriError(
                f"{path} needs another credit than the files before it. Import it alone."
            )
        self.credit = reading.credit or self.credit
        if reading.source and not self._is_named:
            self.report.source = reading.source

    def _staged(
        self, file: str, rows: Iterator[Row], progress: Callable[[int], None]
    ) -> Iterator[StagedRow]:
        report = self.report
        for row in rows:
            report.rows += 1
            if report.rows % _ROWS_BETWEEN_UPDATES == 0:
                progress(report.rows)
            if isinstance(row, SuburbCensus):
                self.census[row.suburb.id].append(row)
            elif isinstance(row, LeftOut):
                self._leave_out(row, Where(row.file or file, row.line))
                continue
            elif isinstance(row, BadRow):
                report.skipped.add(f"{Where(row.file or file, row.line)}: {row.reason}")
                continue
            elif staged := self._add(row, Where(row.file or file, row.line)):
                yield staged
            if len(report.sample) < SAMPLE_ROWS:
                report.sample.append(row)

    def _leave_out(self, row: LeftOut, where: Where) -> None:
        self.report.left_out[row.reason] = self.report.left_out.get(row.reason, 0) + 1
        for note in row.notes:
            self.report.notes.add(f"{where}: {note}")
        if row.key:
            self.unwanted_keys.add(row.key)

    def _add(self, row: Entry | ListingUpdate, where: Where) -> StagedRow | None:
        for note in row.notes:
            self.report.notes.add(f"{where}: {note}")
        return (
            self._add_entry(row, where) if isinstance(row, Entry) else self._add_update(row, where)
        )

    def _add_entry(self, entry: Entry, where: Where) -> StagedRow | None:
        """A listing that did not sell brings nobody a page. It only takes back a known sale."""
        listing = entry.listing
        id = listing and listing_key(self.report.source, listing, entry.agency)
        if listing and listing.status not in _COUNTED:
            self.report.not_sales += 1
            return id, *_NOTHING_MORE
        day = listing.sold_date if listing else None
        agency = self._variant(entry.agency, None, where, None)
        agents = [self._variant(agent, agency.number, where, day).number for agent in entry.agents]
        agency.is_alone |= not agents
        if listing is None:
            return None
        if listing.suburb and listing.state:
            self.places[listing.suburb, listing.state, listing.postcode] += 1
        # The lead agent's variant, if there is one, says best which office it was.
        office = next(iter(agents), agency.number)
        return id, office, _encode(agents), _encode(listing), *where, *_hides(entry, listing)

    def _add_update(self, update: ListingUpdate, where: Where) -> StagedRow:
        office = self._office(update.office, where).number
        agents = {
            position: agent and self._variant(agent, office, where, update.at).number
            for position, agent in update.agents.items()
        }
        if (suburb := update.fields.get("suburb")) and (state := update.fields.get("state")):
            self.places[suburb, state, update.fields.get("postcode")] += 1
        id = digest_of(self.report.source, update.office, update.key)
        return id, office, _encode(agents), _encode((update.at, update.fields)), *where, None, None

    def _office(self, code: str, where: Where) -> Variant:
        named = {"name": self.office_names[code]} if code in self.office_names else {}
        office = self._variant(Party(named, key=code), None, where, None)
        office.is_alone = True
        return office

    def _variant(self, party: Party, agency: int | None, where: Where, at: date | None) -> Variant:
        key = agency, _encode(party)
        if (variant := self._variants.get(key)) is None:
            _check_fields(party, AgencyProfile if agency is None else AgentProfile)
            variant = self._variants[key] = Variant(len(self._variants), key[1], where, agency)
        variant.rows += 1
        if at and not (variant.newest and variant.newest > at):
            variant.newest = at
        return variant


def _hides(entry: Entry, listing: Listing) -> tuple[bool | None, bool | None]:
    """The price and the address. Under a source's own id, an address may just have been missing."""
    price = listing.hides_price or entry.hides.get("price")
    return price, entry.hides.get("address", False if listing.id else None)


def _check_fields(party: Party, profile: type[msgspec.Struct]) -> None:
    if unknown := party.fields.keys() - profile.__struct_fields__:
        raise AriError(f"The reader gave {min(unknown)}, which is no field of {profile.__name__}.")
