"""Short ways to write down a few records, and to read what the rules make of them."""

from datetime import UTC, datetime, timedelta

from ari_common.model.clusters import pair_of
from tests.linking.records import Said

MOBILE, OTHER_MOBILE = "0491 570 737", "0491 571 266"
SERVED = ["thornbury-vic-3071"]


def week(number):
    return datetime(2030, 1, 1, tzinfo=UTC) + timedelta(weeks=number)


def listed(since=0, until=None):
    """The standing of a list's entry, from one week's import until another's dropped it."""
    standing, last = ("listed", since) if until is None else ("retired", until)
    return {"standing": standing, "listed_from": week(since), "imported_at": week(last)}


MENTIONED = {"standing": "mentioned"}


def agency(id, name, source="list", standing=None, served=(), **profile):
    return Said(id, source, 0, {"name": name, **profile}, [*served], more=standing or listed())


def agency_in_sales(id, name, source="sales", served=SERVED, sales=10):
    return agency(id, name, source, MENTIONED | {"sales": sales}, served)


def agent(id, name, at="office", source="list", standing=None, **profile):
    """`name` is cut at a bar, or else at its first space."""
    first, last = name.split("|" if "|" in name else " ", 1)
    profile = {"first_name": first, "last_name": last, **profile}
    return Said(id, source, 0, profile, agency=at, more=standing or listed())


def agent_in_sales(id, name, at="office", source="sales", **profile):
    return agent(id, name, at, source, MENTIONED, **profile)


def relation(outcome, one, other):
    """Between the pages of two records. `outcome` is one kind's part of what `judged` gives."""
    pages, judgements = outcome
    ours, theirs = pages.of(one), pages.of(other)
    if ours == theirs:
        return "same"
    pairs = {pair_of(a, b) for a in ours for b in theirs}
    return max((j.relation for j in judgements if (j.first, j.second) in pairs), default=None)
