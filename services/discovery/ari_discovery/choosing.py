"""Which suburbs of a list to take."""

from collections.abc import Collection, Sequence

from ari_common.model.places import Suburb
from ari_discovery import priority


def select(suburbs: Sequence[Suburb], states: Collection[str], limit: int | None) -> list[Suburb]:
    """The most valuable, of those in the `states` if any are given."""
    chosen = [suburb for suburb in suburbs if not states or suburb.state in states]
    signals = [
        priority.Signals(
            population=s.population, search_volume=s.search_volume, median_price=s.median_price
        )
        for s in chosen
    ]
    ranked = sorted(zip(priority.values(signals, {}), chosen, strict=True), key=lambda r: -r[0])
    return [suburb for _, suburb in ranked[:limit]]
