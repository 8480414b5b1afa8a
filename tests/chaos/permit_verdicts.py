"""What docs/reference/permits.md promises, judged by a portal's own record."""

from collections import Counter

from ari_common.model.events.permits import JobStarted, PermitRead, SearchFinished
from ari_common.model.events.work import TokenClaimed, WorkSettled

PROMISED_MARGIN = 1.04


def differences(guarantee, place, rows, truth):
    rows, truth = Counter(rows), Counter(truth)
    if missing := sorted(truth - rows):
        yield f"{guarantee}: {len(missing)} permits are not in {place}, such as {missing[0]}"
    if extra := list(rows - truth):
        yield f"{guarantee}: {len(extra)} permits are wrong or doubled in {place}, as {extra[0]}"


def impoliteness(name, portal, cap, spacing):
    """A stall shortens a gap by making one request late, and each session has only one out.

    So no stretch of time may hold more than `cap` requests beyond what the spacing allows.
    """
    if portal.most_concurrent > cap:
        yield f"G1: {name} had {portal.most_concurrent} requests at once"
    if (excess := most_ahead(portal.request_times, spacing * PROMISED_MARGIN)) > cap:
        yield f"G1: {name} had {excess:.1f} more requests in a row than its spacing allows"


def most_ahead(times, gap):
    """The most, over all stretches of `times`, by which their number exceeds one every `gap`."""
    most, lowest = 0, float("inf")
    for count, time in enumerate(times):
        lead = count - time / gap
        lowest = min(lowest, lead)
        most = max(most, lead - lowest)
    return most


def repeats(name, requests, log):
    """Every request that the portal counted belongs to a session that was needed, or was cut short.

    Vendors' requests carry tokens and view states, so they are counted rather than compared.
    """
    claims, finished = _sessions(name, log)
    subjects = Counter(subject for subject, _ in finished.values())
    for (job, _, subject), times in subjects.items():
        if times > 1:
            yield f"G2: {job} fetched {subject} {times} times in one pass, and lost none of them"
    sizes = [size for _, size in finished.values()]
    spare, cut_short = requests - sum(sizes), len(claims - finished.keys())
    if spare > cut_short * max(sizes, default=0):
        yield f"G2: {name} had {spare} requests to spare, and {cut_short} sessions were cut short"


def _sessions(name, log):
    """The tokens claimed, and what each that ended well fetched, in how many requests."""
    claims, fetched, ended_well, passes = set(), {}, set(), {}
    for envelope in log:
        match event := envelope.event:
            case JobStarted():
                passes[event.job] = event.at
            case TokenClaimed() if event.budget == name:
                claims.add(event.token)
            case SearchFinished() | PermitRead() if event.portal == name:
                _note(fetched, event, passes[event.job])
            case WorkSettled() if event.call and event.call.verdict == "ok":
                ended_well.add(event.token)
    return claims, {token: session for token, session in fetched.items() if token in ended_well}


def _note(fetched, fact, in_pass):
    """A permit that came whole with its search cost no request of its own."""
    if fact.effort.requests:
        subject = fact.search if isinstance(fact, SearchFinished) else fact.permit.number
        fetched[fact.token] = ((fact.job, in_pass, subject), fact.effort.requests)
