"""Decides which pages go in a batch, and when to ask after one.

A page goes in a batch once for each basis. If that gives it no text, it gets an ordinary call,
which reports the provider's error and limits the retries.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

import msgspec
from msgspec import Struct

from ari_common.model.events.work import Request
from ari_common.runtime.ledger.work import DEAD, OPEN
from ari_enricher.money import BUDGET
from ari_enricher.needs import BETWEEN_ROUNDS, SERVICE, Known, Need

# A submission names all its pages in one event.
MOST_PAGES = 1000
BETWEEN_POLLS = timedelta(minutes=1)
SUBMISSION = "batch:text"

# Ahead of ordinary calls: a batch is cheaper, and collecting one gives back what it did not spend.
_PRIORITY = 1e14


class Submission(Struct, frozen=True):
    """`pages` has the basis of each."""

    pages: dict[str, str]
    since: datetime


class Collection(Struct, frozen=True):
    batch: str


def can_submit(known: Known | None, now: datetime) -> bool:
    """After a batch is refused, or skipped by an operator, pages get ordinary calls."""
    if known is None:
        return True
    return not known.held and (known.state not in DEAD or now - known.updated_at >= BETWEEN_ROUNDS)


def suits_a_batch(need: Need, known: Known | None, batched_on: str | None) -> bool:
    is_being_tried_alone = (
        known is not None
        and known.args["basis"] == need.basis
        and (known.args.get("despite_batches") or known.state in DEAD)
    )
    is_fresh = batched_on != need.basis and not is_being_tried_alone
    return need.kind == "text" and is_fresh and not need.is_ordered


def submission(
    needs: Sequence[Need], each: int, left: int, known: Known | None, now: datetime
) -> Iterator[Request]:
    """As many as today's money covers at their worst. With none left, one waits for tomorrow."""
    chosen = needs[: min(max(left // max(each, 1), 1), MOST_PAGES)]
    pages = {need.page: need.basis for need in chosen}
    cost, is_open = each * len(pages), known and known.state in OPEN
    is_same = known and is_open and (known.args["pages"], known.cost) == (pages, cost)
    # One that may have been sent must be looked for as it was.
    if is_same or (known and is_open and known.state != "pending"):
        return
    if pages:
        kind, id = SUBMISSION.split(":")
        yield _request(kind, id, Submission(pages, now), known, cost)


def collection(batch: str, known: Known | None, now: datetime) -> Iterator[Request]:
    if not known or (known.state not in OPEN and now - known.updated_at >= BETWEEN_POLLS):
        yield _request("batch_results", batch, Collection(batch), known, 0)


def _request(kind: str, id: str, args: Struct, known: Known | None, cost: int) -> Request:
    return Request(
        kind=kind,
        id=id,
        service=SERVICE,
        budget=BUDGET,
        priority=_PRIORITY,
        args=msgspec.to_builtins(args),
        revision=known.position + 1 if known else 0,
        cost=cost,
    )
