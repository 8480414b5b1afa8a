"""What was written about pages, and what it cost. A `page` is a key such as `agency-12`.

`sources` are those that a text was made from, so that it goes when one of them is removed.
"""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from ari_common.model.events import Event, subject_of
from ari_common.model.events.directory import Personal
from ari_common.model.sources import DOMAIN

# Where some words of a text start and end.
Span = tuple[int, int]


def page_key(kind: str, id: str) -> str:
    return f"{kind}-{id}"


class Writing(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A model's text. It stays true while the facts in `relies_on` match `relied_fingerprint`.

    Text from 0.1.0 has no `accepted_by`, and is checked whenever it is read.
    """

    text: str
    model: str
    prompt_version: str
    facts_fingerprint: str
    relies_on: list[str]
    relied_fingerprint: str
    accepted_by: Literal["check", "operator"] | None = None


class PinnedText(Struct, frozen=True, omit_defaults=True):
    text: str
    tier: Literal["seeded", "fallback", "generated"]
    model: str | None = None
    prompt_version: str | None = None
    facts_fingerprint: str | None = None


class Finding(Struct, frozen=True):
    field: str
    value: str | int
    source_url: str
    quote: str


class PageEvent(Event, frozen=True, kw_only=True):
    page: str

    @property
    def subject(self) -> str:
        return subject_of("page", self.page)


class TextWritten(PageEvent, frozen=True, kw_only=True):
    """About an agency or a suburb, from facts that name nobody."""

    changes_export = True

    token: int
    writing: Writing
    sources: tuple[str, ...] = (DOMAIN,)


class TextHeld(PageEvent, frozen=True, kw_only=True):
    """To approve it is to append it again as `TextWritten`, with the same token."""

    token: int
    writing: Writing
    unsupported: list[Span]
    sources: tuple[str, ...]


class TextRejected(PageEvent, frozen=True, kw_only=True):
    """No text with this digest is published on the page again."""

    changes_export = True

    digest: str


class TextPinned(PageEvent, frozen=True, kw_only=True):
    """None takes the pin out."""

    changes_export = True

    received: datetime
    pinned: PinnedText | None
    sources: tuple[str, ...] = (DOMAIN,)


class RewriteOrdered(PageEvent, frozen=True, kw_only=True):
    """Text paid for by an earlier token is out of date."""


class AgentTextWritten(Personal, frozen=True, kw_only=True):
    token: int
    writing: Writing
    sources: tuple[str, ...] = (DOMAIN,)


class AgentTextHeld(Personal, frozen=True, kw_only=True):
    changes_export = False

    token: int
    writing: Writing
    unsupported: list[Span]
    sources: tuple[str, ...]


class AgentTextRejected(Personal, frozen=True, kw_only=True):
    """The digest is that of a text, or of one research claim."""

    digest: str


class AgentTextPinned(Personal, frozen=True, kw_only=True):
    received: datetime
    pinned: PinnedText | None
    sources: tuple[str, ...] = (DOMAIN,)


class AgentResearched(Personal, frozen=True, kw_only=True):
    """`identity` is the fingerprint of the name and agency that the findings were tied to."""

    token: int
    identity: str
    findings: list[Finding]
    sources: tuple[str, ...] = (DOMAIN,)


class ModelAnswered(Event, frozen=True, kw_only=True):
    """The bill for one reply, in millionths of a dollar, and why it was not used if it was not."""

    stands_alone = True

    token: int
    work: str
    model: str
    input_tokens: int | None
    output_tokens: int | None
    cost: int
    searches: int = 0
    rejection: str | None = None
    held: bool = False

    @property
    def subject(self) -> str:
        return subject_of("model")


class BatchEvent(Event, frozen=True, kw_only=True):
    """`batch` is the provider's id for a Message Batch."""

    batch: str

    @property
    def subject(self) -> str:
        return subject_of("batches")


class BatchSubmitted(BatchEvent, frozen=True, kw_only=True):
    """`pages` has the basis of each. `reserved` was charged to the day that ends at `day_end`.

    `prices` are those of `model` when it was sent, for input and for output.
    """

    token: int
    pages: dict[str, str]
    reserved: int
    day_end: datetime
    model: str | None = None
    prices: tuple[float, float] | None = None


class BatchCollected(BatchEvent, frozen=True, kw_only=True):
    """`unspent` was reserved and not used, but its day was over and could not have it back."""

    unspent: int = 0


class Visits(Struct, frozen=True, array_like=True):
    page: str
    clicks: int
    impressions: int


class TrafficImported(Event, frozen=True, kw_only=True):
    """Part of one file, whose parts share their `at`. It replaces every earlier file."""

    pages: list[Visits]
    import_id: str | None = None

    @property
    def subject(self) -> str:
        return subject_of("traffic")


ModelOutput = TextWritten | TextHeld | AgentTextWritten | AgentTextHeld | AgentResearched
MadeFromPages = ModelOutput | TextPinned | AgentTextPinned
