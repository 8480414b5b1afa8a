"""The ways in which an operation fails. None of them means "no permits"."""

from typing import Literal

from ari_common.text import reason
from ari_permits.portals.trace import Trace


class PortalError(Exception):
    """The message is fit for the log. `trace` has what was fetched up to the failure."""

    def __init__(self, message: str) -> None:
        super().__init__(reason(message))
        self.trace = Trace()


class Blocked(PortalError):
    """The portal does not want us. Pause it and tell the operator; never work around it."""

    def __init__(self, cause: Literal["block", "challenge", "login", "robots"], message: str):
        super().__init__(message)
        self.cause = cause


class Transient(PortalError):
    """A 429, a 5xx, a timeout or the vendor's error page. Slow down and try again.

    `retry_after` is the seconds that the portal asked for. `status` is set where it told.
    """

    def __init__(self, message: str, status: int | None = None, retry_after: float | None = None):
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


class TimedOut(Transient):
    """The reply took too long."""


class ErrorPage(Transient):
    """Vendors show the same page for a passing fault and for a record that is damaged."""


class UnknownPage(PortalError):
    """A reply that cannot be read: maintenance, a redesign or a wrong catalog entry."""


class BrokenRecord(PortalError):
    """The portal works, but cannot show this record. Keep the hit, note it, and go on."""


class Unsearchable(PortalError):
    """The portal cannot be asked this, as with a parcel id of the wrong shape. Never retry."""
