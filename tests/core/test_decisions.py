"""quota's decisions, with no servers."""

from datetime import UTC, datetime, time, timedelta

import msgspec

from ari_common.model.events import Envelope
from ari_common.model.events.answers import OverrideAccepted, WorkSkipped
from ari_common.model.events.work import (
    BudgetSet,
    Call,
    Limits,
    Request,
    TokenClaimed,
    TokenIssued,
    WorkRequested,
)
from ari_common.runtime.outcomes import Outcome, settle
from ari_quota.backlog import Backlog, State
from ari_quota.decisions import decide, next_token_at

MIDNIGHT = datetime(2030, 1, 2, tzinfo=UTC)
LEASE = timedelta(seconds=10)


def request(id, priority=1, **more):
    return Request(kind="k", id=id, service="s", budget="b", priority=priority, **more)


class Story:
    """A log in memory, in which the credentials have already worked once, the day before."""

    def __init__(self, **limits):
        self.backlog, self.now = Backlog(State()), MIDNIGHT - timedelta(hours=36)
        self.append(BudgetSet(at=self.now, budget="b", limits=Limits(**limits)))
        self.ask(request("first"))
        self.finish(*self.tokens())
        self.wait(days=1)

    def append(self, event):
        self.backlog.apply(Envelope(self.backlog.state.position + 1, event.subject, event))
        return self.backlog.state.position

    def ask(self, *requests):
        self.append(WorkRequested(at=self.now, requests=list(requests)))

    def ask_for(self, count, **more):
        self.ask(*(request(str(number), **more) for number in range(count)))

    def wait(self, **span):
        self.now += timedelta(**span)

    def tokens(self):
        """Lets quota do all that it will, and claims each token."""
        issued = []
        while decision := decide(self.backlog, self.now, LEASE):
            seq, event = self.append(decision.event), decision.event
            if isinstance(event, TokenIssued):
                names = {"key": event.key, "budget": "b", "token": seq, "run": "r"}
                self.append(TokenClaimed(at=self.now, until=self.now + LEASE, **names))
                issued.append((seq, event))
        return issued

    def finish(self, *tokens, result="complete", follow_ups=(), **call):
        call = Call(endpoint="/", **{"verdict": "ok"} | call)
        for seq, issued in tokens:
            outcome = Outcome(result, call, follow_ups=follow_ups)
            self.append(settle(seq, issued, outcome, run="r", now=self.now, chance=0))

    def drain(self, **call):
        keys = []
        while tokens := self.tokens():
            self.finish(*tokens, **call)
            keys += [issued.key[2:] for _, issued in tokens]
        return keys


def test_the_most_valuable_work_goes_first_and_asking_again_only_raises_it():
    story = Story(concurrency=1)
    story.ask(request("a", 1), request("b", 2), request("c", 3))
    story.ask(request("a", 4), request("c", 0))

    assert story.drain() == ["a", "c", "b"]


def test_finished_work_is_reopened_only_by_a_newer_revision_which_follow_ups_inherit():
    story = Story()
    story.ask(request("parent"), request("child"))
    story.drain()
    story.ask(request("parent", 9))
    assert story.tokens() == []

    story.ask(request("parent", revision=story.backlog.state.position))
    story.finish(*story.tokens(), follow_ups=[request("child")])

    assert story.drain() == ["child"]


def test_a_revision_that_comes_during_the_call_gets_a_call_of_its_own():
    story = Story()
    story.ask(request("a"))
    tokens = story.tokens()
    story.ask(request("a", revision=story.backlog.state.position))
    story.finish(*tokens)

    assert story.drain() == ["a"]


def test_the_window_resets_at_its_own_time():
    story = Story(calls=2, resets_at=time(23))
    story.ask_for(9)
    assert len(story.drain()) == 2
    story.wait(hours=10, minutes=59)
    assert story.drain() == []
    story.wait(minutes=1, seconds=5)

    assert len(story.drain()) == 2


def test_a_token_unsettled_near_the_reset_counts_in_both_windows():
    story = Story(calls=3)
    story.now = MIDNIGHT - timedelta(seconds=2)
    story.ask_for(2)
    settled, _still_out = story.tokens()
    story.finish(settled)
    story.wait(seconds=7)
    story.ask(*map(request, "xyz"))

    assert len(story.tokens()) == 1
    assert settled[1].dies_at == MIDNIGHT


def test_the_reserve_serves_overrides_and_then_the_last_hour():
    story = Story(calls=5, reserve=3)
    story.ask_for(9)
    assert len(story.drain()) == 2
    answer = {"command": 1, "received": story.now, "name": "override", "message": ""}
    terms = {"target": "z", "requests": [request("z", 0)], "priority": 1, "estimated_calls": 1}
    story.append(OverrideAccepted(at=story.now, **answer, **terms))
    assert story.drain() == ["z"]
    story.wait(hours=11)

    assert len(story.drain()) == 2


def test_calls_a_minute_and_spacing_are_kept():
    paced, spaced = Story(per_minute=3), Story(spacing_seconds=5)
    counts = []
    for story in (paced, spaced):
        story.ask_for(20)
        for seconds in (0, 4, 55, 3):
            story.wait(seconds=seconds)
            counts.append(len(story.drain()))

    assert counts == [3, 0, 0, 3, 1, 0, 1, 0]


def test_money_is_reserved_at_its_worst_and_corrected_by_the_outcome():
    story = Story(money=100)
    story.ask_for(20, cost=40)
    tokens = story.tokens()
    assert len(tokens) == 2
    story.finish(*tokens, cost=10)

    assert len(story.drain(cost=10)) == 5


def test_a_count_from_the_source_holds_whatever_order_the_replies_come_in():
    story = Story(calls=500, concurrency=2)
    story.ask_for(20)
    first, second = story.tokens()
    story.finish(second, remaining=1)
    story.finish(first, remaining=2)

    assert len(story.tokens()) == 1


def test_concurrency_halves_on_trouble_and_creeps_back():
    story = Story(concurrency=4, backs_off=True)
    story.ask_for(200)
    bad, *good = story.tokens()
    story.finish(*good)
    story.finish(bad, result="transient", verdict="trouble")
    widths = []
    for _ in range(22):
        widths.append(len(tokens := story.tokens()))
        story.finish(*tokens)

    assert widths == sorted(widths)
    assert (widths[:9], widths[-1]) == ([2] * 9, 4)


def test_work_that_always_kills_its_worker_is_abandoned():
    story = Story()
    story.ask(request("a"))
    while story.tokens():
        story.wait(seconds=11)

    assert story.backlog.ledger.work["k:a"].state == "abandoned"


def test_bad_items_that_pass_for_an_outage_are_parked_in_the_end():
    story = Story()
    story.ask_for(5)
    for _ in range(150):
        story.finish(*story.tokens(), result="transient", verdict="trouble")
        story.wait(minutes=31)

    assert {work.state for work in story.backlog.ledger.work.values()} == {"abandoned"}


def test_a_snapshot_decides_as_the_whole_log_would():
    story = Story(calls=6, concurrency=2)
    story.ask_for(9)
    story.finish(story.tokens()[0], result="transient", verdict="trouble")
    copy = Backlog(msgspec.json.decode(msgspec.json.encode(story.backlog.state), type=State))
    story.wait(seconds=2)

    assert copy.state == story.backlog.state
    assert decide(copy, story.now, LEASE) == decide(story.backlog, story.now, LEASE) is not None


def test_work_that_completes_despite_a_skip_can_still_be_refreshed():
    story = Story()
    story.ask(request("a"))
    tokens = story.tokens()
    answer = {"command": 1, "received": story.now, "name": "skip", "message": ""}
    story.append(WorkSkipped(at=story.now, **answer, keys=["k:a"]))
    story.finish(*tokens)

    story.ask(request("a", revision=story.backlog.state.position))

    assert story.drain() == ["a"]


def test_tokens_that_lapse_together_count_as_one_absence_of_their_service():
    story = Story(concurrency=8)
    story.ask_for(8)

    def go_unclaimed():
        for _ in range(2):
            while decision := decide(story.backlog, story.now, LEASE):
                story.append(decision.event)
            story.now += LEASE
        story.now -= LEASE
        wait = next_token_at(story.backlog, story.now) - story.now
        story.now += wait
        return wait.total_seconds()

    assert [go_unclaimed() for _ in range(3)] == [5, 10, 20]
