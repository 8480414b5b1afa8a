"""Turns the answer to a search into facts."""

from typing import Any

import msgspec
from msgspec import Struct

from ari_common.model.events import Event
from ari_common.model.events.permits import Effort, PermitRead, PermitsListed, SearchFinished
from ari_common.model.events.work import Call
from ari_common.model.permits.records import in_parts
from ari_common.runtime.outcomes import Outcome
from ari_permits import work
from ari_permits.portals import Listing, Query, Trace
from ari_permits.sessions import PortalSession

MOST_DOUBTFUL = 20


class Part(Struct, frozen=True):
    """What has been listed of a layer's day that is too large for one session."""

    after: int | None = None
    rows: int = 0
    permits: int = 0
    unnumbered: int = 0

    def plus(self, listing: Listing) -> "Part":
        return Part(
            listing.after,
            self.rows + (listing.rows or 0),
            self.permits + len(listing.permits),
            self.unnumbered + listing.unnumbered,
        )


async def listed(
    session: PortalSession, query: Query, listing: Listing, before: Part | None = None, **asked: Any
) -> Outcome:
    id, found = work.id_of(session.job.issued), listing.permits
    so_far = (before or Part()).plus(listing)
    # Empty pages are all alike, and a county may have a million.
    name = f"{id}#{before.rows}" if before and before.rows else id
    raw = await session.keep("search", name, listing.trace) if found or listing.unnumbered else None
    events = await permit_events(session, listing, id)
    if raw:
        events += [
            PermitRead(**session.stamp, permit=permit, raw=raw, effort=Effort())
            for permit in found
            if permit.detailed
        ]
    finished = SearchFinished(
        **session.stamp,
        **asked,
        search=id,
        query=msgspec.to_builtins(query),
        permits=so_far.permits,
        complete=listing.complete,
        effort=effort_of(listing.trace),
        raw=raw,
        rows=None if listing.rows is None else so_far.rows,
        unnumbered=so_far.unnumbered,
        doubtful=list(listing.doubtful[:MOST_DOUBTFUL]),
        unlinked=sorted(await session.wrongly_linked(id, listing.elsewhere)),
    )
    if listing.complete:
        return Outcome("complete", answered(session), facts=[*events, finished])
    reason = f"the portal shows only the first {len(found):,} of its results"
    return Outcome("failed", answered(session), reason, [*events, finished])


async def permit_events(
    session: PortalSession, listing: Listing, search: str | None = None
) -> list[Event]:
    """A layer gives the same rows many times, so those that have not changed are only named."""
    events: list[Event] = []
    for part in in_parts(listing.permits):
        same = await session.unchanged(part) if session.is_layer else set()
        events.append(
            PermitsListed(
                **session.stamp,
                county=session.county,
                search=search,
                permits=[permit for permit in part if permit.number not in same],
                unchanged=sorted(same),
                partial=session.is_layer and search is not None,
            )
        )
    return events


def answered(session: PortalSession) -> Call:
    return Call(endpoint=session.job.issued.kind, verdict="ok")


def effort_of(trace: Trace) -> Effort:
    return Effort(trace.requests, trace.bytes, round(trace.seconds * 1000))
