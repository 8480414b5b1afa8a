"""Orders about permits."""

from ari_common.model.commands import Command, Words
from ari_common.model.events.permits import Concurrency, Spacing


class Throttle(Command, frozen=True, kw_only=True):
    """Changes how hard a portal is worked, until its catalog's limits are next edited."""

    portal: Words
    concurrency: Concurrency | None = None
    spacing_seconds: Spacing | None = None

    def __post_init__(self) -> None:
        if self.concurrency is None and self.spacing_seconds is None:
            raise ValueError("give concurrency, spacing_seconds or both")


OWNERS: dict[type[Command], str] = {Throttle: "permits"}
