"""How far a suburb's harvest has got. Whether it is complete is the export's own rule."""

from typing import Literal

from msgspec import Struct

from ari_common.pages.assembly import fetches_missing, is_complete
from ari_common.runtime.settings import Settings
from ari_monitor.sql import Row


class Progress(Struct, frozen=True):
    """Steps are fetches. It has `failed` when all that it lacks is parked."""

    state: Literal["waiting", "partial", "failed", "done"]
    done: int = 0
    steps: int = 1


def progress_of(suburb: Row, settings: Settings) -> Progress:
    if is_complete(suburb, settings):
        return Progress("done", 1)
    if not suburb["searched"]:
        return Progress("failed" if suburb["failed"] else "waiting")
    missing = fetches_missing(suburb, settings)
    steps, left = suburb["agencies"], missing
    if settings.depth != "roster":
        # An agency's listings count as missing only once its roster is in.
        steps, left = 2 * steps, left + suburb["rosters_missing"]
    if settings.depth == "full":
        steps += suburb["agents"]
    state: Literal["failed", "partial"] = "failed" if suburb["failed"] >= missing else "partial"
    return Progress(state, max(steps - left, 0), steps)
