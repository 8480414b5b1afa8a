"""What one token does: a search, a window of days, one permit, or a check on a portal."""

from typing import Any

import msgspec
from msgspec import Struct, structs

from ari_common.model.events import Event
from ari_common.model.events.permits import (
    Effort,
    EmptyRunChecked,
    PermitRead,
    PermitsListed,
    PermitUnavailable,
    SearchFinished,
)
from ari_common.model.events.work import Call
from ari_common.model.permits.names import permit_id
from ari_common.model.permits.records import Permit
from ari_common.runtime.outcomes import Outcome
from ari_permits import failures, storage, work
from ari_permits.portals import (
    BrokenRecord,
    ByDates,
    Detail,
    Listing,
    PortalError,
    Query,
    Trace,
    Unsearchable,
)
from ari_permits.portals.errors import TimedOut
from ari_permits.portals.values import same_number
from ari_permits.routing import parcel_key
from ari_permits.sessions import PortalSession
from ari_permits.work import CheckArgs, DetailsArgs, Hit, SearchArgs, WindowArgs


class Position(Struct, frozen=True):
    next: int = 0


async def search(session: PortalSession) -> Outcome:
    args = session.job.args(SearchArgs)
    listing = await session.search(args.query)
    asked = {
        "parcel": args.parcel or None,
        "parcel_key": parcel_key(work.id_of(session.job.issued)),
    }
    return await _listed(session, args.query, listing, **asked)


async def window(session: PortalSession) -> Outcome:
    args = session.job.args(WindowArgs)
    halves = [work.window_request(args.job, session.name, half) for half in args.window.halves()]
    query = ByDates(*args.window, to_the_end=not halves)
    try:
        listing = await session.search(query)
    except TimedOut as error:
        # Once may be chance, but twice suggests that the window is too much for the portal.
        if not (halves and session.job.issued.attempts):
            raise
        return structs.replace(await session.failure(error), result="complete", follow_ups=halves)
    days = {"first_day": query.first, "last_day": query.last}
    if listing.complete or not halves:
        return await _listed(session, query, listing, **days)
    outcome = await _listed(session, query, structs.replace(listing, permits=()), **days)
    return structs.replace(outcome, result="complete", reason="halved", follow_ups=halves)


async def details(session: PortalSession) -> Outcome:
    """Reads the next permit of a batch. One that fails leaves it, and is retried by itself."""
    args, at = session.job.args(DetailsArgs), (session.job.cursor(Position) or Position()).next
    hit = args.hits[at]
    try:
        outcome = await _read(session, hit)
    except PortalError as error:
        outcome = await session.failure(error)
        if outcome.result == "blocked" or len(args.hits) == 1:
            return outcome
        id, alone = permit_id(session.name, hit.number), DetailsArgs(args.job, [hit])
        retry = work.request(session.job.issued.kind, session.name, id, alone, session.job.token)
        outcome = structs.replace(outcome, result="complete", follow_ups=[retry])
    if at + 1 == len(args.hits):
        return outcome
    return structs.replace(outcome, result="more", cursor=msgspec.to_builtins(Position(at + 1)))


async def check(session: PortalSession) -> Outcome:
    """A run of empty results is genuine if a search that found permits before still does."""
    args = session.job.args(CheckArgs)
    why = f"{args.empty_run:,} parcels in a row had no permits"
    if args.canary is None:
        why += ", and none ever has: check parcel_format, or raise limits.empty_run"
    elif (await session.search(msgspec.convert(args.canary, Query))).permits:
        return Outcome(
            "complete", _ok(session), facts=[EmptyRunChecked(**session.stamp, genuine=True)]
        )
    else:
        why += ", and nor has one that had before"
    verdict = EmptyRunChecked(**session.stamp, genuine=False)
    paused = failures.denial(work.CHECK, session.name, why)
    return structs.replace(paused, result="complete", facts=[verdict])


async def _listed(session: PortalSession, query: Query, listing: Listing, **asked: Any) -> Outcome:
    id, found = work.id_of(session.job.issued), listing.permits
    # Empty pages are all alike, and a county may have a million.
    raw = await session.keep("search", id, listing.trace) if found else None
    events: list[Event] = [
        PermitsListed(**session.stamp, county=session.county, search=id, permits=part)
        for part in storage.in_parts(found)
    ]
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
        permits=len(found),
        complete=listing.complete,
        effort=_effort(listing.trace),
        raw=raw,
    )
    if listing.complete:
        return Outcome("complete", _ok(session), facts=[*events, finished])
    reason = f"the portal shows only the first {len(found):,} of its results"
    return Outcome("failed", _ok(session), reason, [*events, finished])


async def _read(session: PortalSession, hit: Hit) -> Outcome:
    try:
        detail = await _detail(session, hit)
    except (BrokenRecord, Unsearchable) as error:
        noted = PermitUnavailable(**session.stamp, number=hit.number, reason=str(error))
        return structs.replace(await session.failure(error), result="complete", facts=[noted])
    read = PermitRead(
        **session.stamp,
        # A page may spell the number in another way, and the list's spelling identifies it.
        permit=structs.replace(detail.permit, number=hit.number),
        raw=await session.keep("permit", permit_id(session.name, hit.number), detail.trace),
        effort=_effort(detail.trace),
    )
    return Outcome("complete", _ok(session), facts=[read])


async def _detail(session: PortalSession, hit: Hit) -> Detail:
    """An open permit that has no page of its own is revisited by searching for it."""
    wanted = Permit(number=hit.number, key=hit.key)
    if hit.has_detail:
        return await session.detail(wanted)
    listing = await session.search_for(wanted)
    for permit in listing.permits:
        if same_number(permit.number, hit.number):
            return Detail(permit, listing.trace)
    raise BrokenRecord("the portal no longer lists it")


def _ok(session: PortalSession) -> Call:
    return Call(endpoint=session.job.issued.kind, verdict="ok")


def _effort(trace: Trace) -> Effort:
    return Effort(trace.requests, trace.bytes, round(trace.seconds * 1000))
