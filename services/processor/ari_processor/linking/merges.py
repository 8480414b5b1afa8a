"""Which records an operator's split takes with it, so that it undoes a merge exactly.

A merge joins every record of each page with every record of the others. So two records with no
such judgement between them were on one page before.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

NAMED = "the operator named them"


class Merged(NamedTuple):
    """An operator's judgement that two records are the same."""

    first: str
    second: str
    received: datetime
    is_named: bool


def sides(id: str, other: str | None, merged: Sequence[Merged]) -> list[set[str]]:
    """The pages, its own first, after undoing the merge with `other`, or else all of its last.

    Empty if no merge joined them. What was merged with each at other times stays with it.
    """
    members = {end for pair in merged for end in pair[:2]}
    if id not in members:
        return []
    part = {one: members - _partners({one}, merged) for one in members}
    # A merge from 0.2.0 does not say which ids it was given.
    marked = {pair.received for pair in merged if pair.is_named}
    named = [pair for pair in merged if pair.is_named or pair.received not in marked]
    if other is None:
        own = [pair for pair in named if not part[id].isdisjoint(pair[:2])] or merged
        last = max(pair.received for pair in own)
        parted = _partners(part[id], [pair for pair in own if pair.received == last])
    else:
        parted = {other} & (members - part[id])
    heads, pages = [id, *sorted({min(part[one]) for one in parted})], list[set[str]]()
    for n, head in enumerate(heads[:-1]):
        barred, page = set[str]().union(*pages, *(part[one] for one in heads[n + 1 :])), {head}
        while more := _partners(page, named).union(*(part[one] for one in page)) - page - barred:
            page |= more
        pages.append(page)
    return [*pages, members.difference(*pages)] if pages else []


def _partners(ids: set[str], merged: Sequence[Merged]) -> set[str]:
    return {end for pair in merged if not ids.isdisjoint(pair[:2]) for end in pair[:2]} - ids
