"""Geometry for the dashboard's charts. Every coordinate is a percentage of the plot."""

from collections.abc import Sequence
from datetime import datetime
from math import ceil

from msgspec import Struct

from ari_common.runtime.ledger.budget import WINDOW, Budget


class Burn(Struct):
    """`line` is an SVG path of the calls so far. `hours` label the time axis."""

    line: str
    now: float
    height: float
    top: int
    hours: list[tuple[float, datetime]]


def percent(part: float, whole: float) -> float:
    return round(min(max(100 * part / whole, 0), 100), 2) if whole else 0


def axis_top(highest: int) -> int:
    """A round number that holds `highest`, and whose half is whole."""
    step: int = max(10 ** (len(str(highest)) - 1) // 5, 1) * 2
    return max(ceil(highest / step), 1) * step


def burn(steps: Sequence[tuple[datetime, int]], budget: Budget, now: datetime) -> Burn:
    start = budget.window_end - WINDOW
    top = max(budget.limits.calls or 0, sum(calls for _, calls in steps), 1)
    line, made = "M0 100", 0
    for at, calls in steps:
        made += calls
        line += f"H{percent((at - start) / WINDOW, 1)}V{100 - percent(made, top):.2f}"
    present = percent((now - start) / WINDOW, 1)
    hours = [(25.0 * quarter, start + WINDOW * quarter / 4) for quarter in range(5)]
    return Burn(f"{line}H{present}", present, 100 - percent(made, top), top, hours)


def segments(parts: dict[str, int], whole: int) -> list[tuple[str, float, float]]:
    """The name, start and width of each part of a stacked bar."""
    found, before = [], 0
    for name, part in parts.items():
        if part > 0:
            found.append((name, percent(before, whole), percent(part, whole)))
            before += part
    return found
