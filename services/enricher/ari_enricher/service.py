"""Everything that enricher reacts to."""

from ari_common.events.work import Limits
from ari_common.service import Context, Loop
from ari_common.settings import Settings


def loops(context: Context) -> list[Loop]:
    return []


def budgets(settings: Settings) -> dict[str, Limits]:
    """Those that its credentials are for."""
    return {}


def desk(context: Context) -> list[Loop]:
    return []
