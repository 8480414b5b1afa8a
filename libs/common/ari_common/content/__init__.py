"""The text of each page."""

from collections.abc import Sequence

from ari_common.database import Connection
from ari_common.pages.format import Page
from ari_common.settings import Settings


class Ladder:
    """Gives each page the best text that its facts support."""

    def __init__(self, settings: Settings) -> None:
        self.fingerprint = ""

    async def dress(self, connection: Connection, pages: Sequence[Page]) -> None:
        """Sets `content` in place, on pages of one section."""
