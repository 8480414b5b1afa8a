"""What every vendor's adapter is asked, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, ClassVar, TypeVar

import msgspec
from msgspec import Struct, field

from ari_common.errors import AriError
from ari_common.model.events.permits import Survey
from ari_common.model.permits.records import Permit
from ari_permits.portals.config import Portal
from ari_permits.portals.errors import Unsearchable
from ari_permits.portals.trace import RawPage, Trace

if TYPE_CHECKING:
    from ari_permits.portals.session import Session

Options = TypeVar("Options")


class ByParcel(Struct, frozen=True, tag="parcel"):
    """The id as the appraiser writes it. The adapter applies the portal's `parcel_format`."""

    parcel: str


class ByNumber(Struct, frozen=True, tag="number"):
    """Finds the permit with exactly this number, or none."""

    number: str


class ByNumbers(Struct, frozen=True, tag="numbers"):
    """Up to the adapter's `numbers_a_search` permits, each as the layer writes its number."""

    numbers: tuple[str, ...]


class ByAddress(Struct, frozen=True, tag="address"):
    """A street address without its city, such as `7800 N University Dr`."""

    address: str


class ByDates(Struct, frozen=True, tag="dates", omit_defaults=True):
    """Permits opened from `first` to `last`, both included. Start with `months_a_window`.

    The portal's export is tried first. Without one that agrees with the count, a window under
    the cap is paged to its end. One at the cap, or with no total, gives its first page and
    `complete` false, so that the caller can halve it. `to_the_end` pages even that window: use
    it for a single day.

    The rest is for layers, where the day `NO_DAY` has the rows with no date, and those dated
    from `future` on. A window that still has `known_rows` is only counted. `after` goes on from an
    earlier listing, which with those before it had `rows_before`.
    """

    first: date
    last: date
    to_the_end: bool = False
    known_rows: int | None = None
    after: int | None = None
    rows_before: int = 0
    future: date | None = None


Query = ByParcel | ByNumber | ByNumbers | ByAddress | ByDates


class Listing(Struct, frozen=True, kw_only=True):
    """The answer to a search. It is empty only if the portal said that it found nothing.

    `permits` are distinct by number. `total` is the portal's own count of rows, if it gave one;
    with `capped` it means "at least". `complete` says that nothing is missing. It is false for
    a window that should be halved, and where a portal will not page past its cap. `exported`
    says that the permits came from the portal's CSV, which has no keys and seldom a parcel.
    `doubtful` and `elsewhere` are the numbers of rows left out, which may be or surely are not at
    the place asked for.

    A layer says how many `rows` it gave, and how many of them were `unnumbered` and so are no
    permit. With `unchanged`, it gave none, as it has the `known_rows`. With `after`, it has more.
    """

    permits: tuple[Permit, ...] = ()
    total: int | None = None
    capped: bool = False
    complete: bool = True
    exported: bool = False
    doubtful: tuple[str, ...] = ()
    elsewhere: tuple[str, ...] = ()
    rows: int | None = None
    unnumbered: int = 0
    unchanged: bool = False
    after: int | None = None
    trace: Trace = field(default_factory=Trace)


class Detail(Struct, frozen=True):
    permit: Permit
    trace: Trace


class Adapter(ABC):
    """One vendor's protocol, for one portal. It keeps nothing between operations.

    `searches` has the kinds of query that it supports. A layer is a published table: it is cheap
    to count, may gain rows for any day, and has a `survey` and a search `ByNumbers`.
    """

    searches: ClassVar[frozenset[type[Query]]]
    months_a_window: ClassVar[int] = 1
    is_layer: ClassVar[bool] = False
    numbers_a_search: ClassVar[int] = 1

    def __init__(self, portal: Portal) -> None:
        self.portal = portal

    @abstractmethod
    async def search(self, session: "Session", query: Query) -> Listing: ...

    @abstractmethod
    async def fetch(self, session: "Session", hit: Permit) -> None:
        """Request every page that `extract` needs. The session keeps them."""

    @abstractmethod
    def extract(self, hit: Permit, pages: Sequence[RawPage]) -> Permit:
        """The permit in the pages of its `Detail`, with no request. May raise a `PortalError`.

        The hit fills in what the pages lack. Only its number is needed, and an earlier result
        of `extract` will do as well. A hit that has no detail, or came `detailed`, is extracted
        from the pages of its `Listing`.
        """

    def query_for(self, hit: Permit) -> Query:
        """A search that lists the hit again, for one that has no page of its own."""
        return ByNumber(hit.number)

    async def survey(self, session: "Session", today: date) -> Survey:
        """What a layer holds. It works whatever the catalog's mapping of fields."""
        raise Unsearchable(f"{self.portal.vendor} does not describe its data")

    def read_options(self, shape: type[Options]) -> Options:
        try:
            return msgspec.convert(self.portal.options, shape)
        except msgspec.ValidationError as error:
            raise AriError(f"The options of {self.portal.base_url} are wrong: {error}.") from None
