"""What one token does: a search, a window of days, some permits, or a check on a portal."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct, structs

from ari_common.model.events.permits import (
    EmptyRunChecked,
    LayerSurveyed,
    PermitRead,
    PermitsRevisited,
    PermitUnavailable,
    WindowRecounted,
)
from ari_common.model.permits.names import permit_id
from ari_common.model.permits.records import Permit
from ari_common.model.permits.state import NO_LONGER_LISTED
from ari_common.runtime.outcomes import Outcome
from ari_permits import failures, work
from ari_permits.listings import Part, answered, effort_of, listed, permit_events
from ari_permits.portals import (
    BrokenRecord,
    ByDates,
    ByNumbers,
    Detail,
    PortalError,
    Query,
    Unsearchable,
)
from ari_permits.portals.errors import TimedOut
from ari_permits.portals.values import same_number
from ari_permits.routing import parcel_key
from ari_permits.sessions import PortalSession
from ari_permits.windows import UNDATED, first_of_next_month
from ari_permits.work import CheckArgs, DetailsArgs, Hit, SearchArgs, WindowArgs


class Position(Struct, frozen=True):
    next: int = 0


async def search(session: PortalSession) -> Outcome:
    args = session.job.args(SearchArgs)
    listing = await session.search(args.query)
    asked: dict[str, Any] = {
        "parcel": args.parcel or None,
        "parcel_key": parcel_key(work.id_of(session.job.issued)),
    }
    return await listed(session, args.query, listing, **asked)


async def window(session: PortalSession) -> Outcome:
    args, token = session.job.args(WindowArgs), session.job.token
    halves = [work.window_request(args.job, session.name, h, token) for h in args.window.halves()]
    before = session.job.cursor(Part) or Part()
    known_rows = None if before.rows else args.known_rows
    query = ByDates(*args.window, not halves, known_rows, before.after, before.rows)
    if args.window == UNDATED:
        # No window reaches a row whose year was mistyped as a later one.
        query = structs.replace(query, future=first_of_next_month(session.context.clock().date()))
    try:
        listing = await session.search(query)
    except TimedOut as error:
        # Once may be chance, but twice suggests that the window is too much for the portal.
        if not (halves and session.job.issued.attempts):
            raise
        return structs.replace(await session.failure(error), result="complete", follow_ups=halves)
    if listing.unchanged:
        id, effort = work.id_of(session.job.issued), effort_of(listing.trace)
        recounted = WindowRecounted(**session.stamp, search=id, effort=effort)
        return Outcome("complete", answered(session), facts=[recounted])
    days: dict[str, Any] = {"first_day": query.first, "last_day": query.last}
    if halves and not listing.complete:
        outcome = await listed(session, query, structs.replace(listing, permits=()), **days)
        return structs.replace(outcome, result="complete", reason="halved", follow_ups=halves)
    outcome = await listed(session, query, listing, before, **days)
    if listing.after is None:
        return outcome
    cursor = msgspec.to_builtins(before.plus(listing))
    return structs.replace(outcome, result="more", reason=None, cursor=cursor)


async def details(session: PortalSession) -> Outcome:
    """Reads the next permit of a batch. One that fails leaves it, and is retried by itself."""
    args, at = session.job.args(DetailsArgs), (session.job.cursor(Position) or Position()).next
    if session.is_layer:
        return await _revisit(session, args.hits)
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
            "complete", answered(session), facts=[EmptyRunChecked(**session.stamp, genuine=True)]
        )
    else:
        why += ", and nor has one that had before"
    verdict = EmptyRunChecked(**session.stamp, genuine=False)
    paused = failures.denial(work.CHECK, session.name, why)
    return structs.replace(paused, result="complete", facts=[verdict])


async def survey(session: PortalSession) -> Outcome:
    found, trace = await session.survey()
    surveyed = LayerSurveyed(**session.stamp, survey=found, effort=effort_of(trace))
    return Outcome("complete", answered(session), facts=[surveyed])


async def _revisit(session: PortalSession, hits: Sequence[Hit]) -> Outcome:
    """A layer is asked for the whole batch at once."""
    listing = await session.search(ByNumbers(tuple(hit.key or hit.number for hit in hits)))
    if not listing.complete:
        return Outcome("failed", answered(session), "the layer has too many rows of these numbers")
    found = {permit.number for permit in listing.permits}
    revisited = PermitsRevisited(
        **session.stamp,
        permits=len(hits),
        missing=[hit.number for hit in hits if hit.number not in found],
        effort=effort_of(listing.trace),
    )
    return Outcome(
        "complete", answered(session), facts=[*await permit_events(session, listing), revisited]
    )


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
        effort=effort_of(detail.trace),
    )
    return Outcome("complete", answered(session), facts=[read])


async def _detail(session: PortalSession, hit: Hit) -> Detail:
    """An open permit that has no page of its own is revisited by searching for it."""
    wanted = Permit(number=hit.number, key=hit.key)
    if hit.has_detail:
        return await session.detail(wanted)
    listing = await session.search_for(wanted)
    for permit in listing.permits:
        if same_number(permit.number, hit.number):
            return Detail(permit, listing.trace)
    raise BrokenRecord(NO_LONGER_LISTED)
