"""Orders about the text of one page."""

from typing import Annotated

from msgspec import Meta

from ari_common.model.commands import Command, Id, Words
from ari_common.model.commands.core import AboutAgent
from ari_common.text import LONGEST_PROSE


class TextCommand(AboutAgent, frozen=True, kw_only=True):
    agency: Id | None = None
    suburb: Words | None = None

    def __post_init__(self) -> None:
        self._require_one_of("agent", "agency", "suburb")

    @property
    def target(self) -> tuple[str, str]:
        """The page's kind and id."""
        kind = "agent" if self.agent else "agency" if self.agency else "suburb"
        return kind, str(getattr(self, kind))

    @property
    def named(self) -> str:
        return " ".join(self.target)


class Regenerate(TextCommand, frozen=True, kw_only=True):
    pass


class Pin(TextCommand, frozen=True, kw_only=True):
    """Without `text`, it keeps what the page says now."""

    text: Annotated[str, Meta(max_length=LONGEST_PROSE)] | None = None


class Unpin(TextCommand, frozen=True, kw_only=True):
    pass


class Approve(TextCommand, frozen=True, kw_only=True):
    """With a `digest`, it is refused if the held text is no longer the one that was read."""

    digest: Words | None = None


class Reject(TextCommand, frozen=True, kw_only=True):
    """The held text, or else the live one. `digest`, `live` or `claim` says exactly what."""

    digest: Words | None = None
    live: bool = False
    claim: Words | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.live + (self.digest is not None) + (self.claim is not None) > 1:
            raise ValueError("give at most one of digest, live, claim")


OWNERS: dict[type[Command], str] = dict.fromkeys(
    (Regenerate, Pin, Unpin, Approve, Reject), "enricher"
)
