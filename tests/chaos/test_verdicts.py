"""The verdicts on permits and text can fail: each gets sound records and unsound ones."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from ari_common.model.events.permits import Effort, JobStarted, PermitRead
from ari_common.model.events.work import Call, TokenClaimed, WorkSettled
from ari_common.model.permits.records import Permit
from ari_sandbox import record
from tests.chaos import permit_verdicts, text
from tests.chaos.reader import ExportReader

NOW = datetime(2030, 1, 1, tzinfo=UTC)
PASS, NEXT_PASS = (
    [JobStarted(at=at, job="job", county="heron", kind="harvest", portals={})]
    for at in (NOW, NOW + timedelta(days=1))
)


def guarantees(breaches):
    return [breach[:2] for breach in breaches]


@pytest.mark.parametrize(
    ("at_once", "times", "breached"),
    [
        (2, [0, 1.04, 2.08, 3.12, 4.16], []),
        (2, [0, 3.12, 3.12, 3.13, 4.2], []),
        (3, [0, 2, 4], ["G1"]),
        (2, [0, 60, 60.1, 60.2, 60.3], ["G1"]),
        (2, range(100), ["G1"]),
    ],
    ids=["on time", "both sessions stalled", "over the cap", "a burst after a rest", "no margin"],
)
def test_a_portals_record_shows_its_cap_and_spacing(at_once, times, breached):
    portal = SimpleNamespace(most_concurrent=at_once, request_times=times)

    assert guarantees(permit_verdicts.impoliteness("portal", portal, 2, 1)) == breached


@pytest.mark.parametrize(
    ("rows", "breaches"),
    [("AB", 0), ("A", 1), ("ABB", 1), ("Ab", 2)],
    ids=["right", "lost", "doubled", "stale"],
)
def test_each_permit_must_be_there_once_and_as_it_is(rows, breaches):
    assert (
        len([*permit_verdicts.differences("G3", "the tables", list(rows), ["A", "B"])]) == breaches
    )


def reading(token, *, settled=True):
    """A session that read permit A in five requests."""
    work = {"at": NOW, "key": "details:A", "budget": "portal", "token": token, "run": "run"}
    fact = {"at": NOW, "portal": "portal", "token": token, "job": "job", "raw": ""}
    return [
        TokenClaimed(**work, until=NOW),
        PermitRead(**fact, permit=Permit(number="A"), effort=Effort(requests=5)),
        *[WorkSettled(**work, state="complete", call=Call(endpoint="", verdict="ok"))] * settled,
    ]


@pytest.mark.parametrize(
    ("events", "requests", "breached"),
    [
        (reading(1, settled=False) + reading(2), 10, []),
        (reading(1) + NEXT_PASS + reading(2), 10, []),
        (reading(1) + reading(2), 10, ["G2"]),
        (reading(1), 6, ["G2"]),
        (reading(1, settled=False) + reading(2), 11, ["G2"]),
    ],
    ids=["lost", "a new pass", "read twice", "a request of no session", "more than was lost"],
)
def test_a_portals_requests_must_all_be_explained(events, requests, breached):
    log = [SimpleNamespace(seq=seq, event=event) for seq, event in enumerate(PASS + events)]

    assert guarantees(permit_verdicts.repeats("portal", requests, log)) == breached


@pytest.mark.parametrize(
    ("statuses", "eve_was_late", "breached"),
    [
        ([200, 503, 200], False, []),
        ([200, None, 200], False, ["G1"]),
        ([200] * 3, True, []),
        ([200] * 4, True, ["G1"]),
    ],
    ids=[
        "an error is free",
        "a lost reply is not",
        "paid for on the eve",
        "more than the eve left",
    ],
)
def test_the_models_record_shows_its_daily_cap(statuses, eve_was_late, breached):
    eve = NOW - timedelta(days=1)
    calls = [record.Call("POST", "/", b"", NOW, status) for status in statuses]
    calls.append(record.Call("POST", "/", b"", eve, 200))

    assert guarantees(text.overspending(calls, 2, [eve.date()] * eve_was_late)) == breached


@pytest.mark.parametrize(
    ("sales", "lost", "breached"),
    [([1, 2, 1], [], []), ([1, 1], ["Ann"], []), ([1, 1], ["Bob"], ["G2"])],
    ids=["new facts", "lost", "another was lost"],
)
def test_text_is_asked_for_again_only_with_cause(sales, lost, breached):
    asked = [{"name": "Ann", "sales": count} for count in sales]

    assert guarantees(text.repeats(asked, Counter(lost), {"Ann", "Bob"})) == breached


def test_only_another_page_with_the_same_facts_excuses_a_repeat():
    written = [("a", "same"), ("a", "same"), ("b", "same"), ("c", "other")]
    events = [
        SimpleNamespace(page=page, writing=SimpleNamespace(facts_fingerprint=facts))
        for page, facts in written
    ]

    assert text.lookalikes(events, dict.fromkeys("abc", "Ann")) == {"Ann": 1}


def release(folder, tier="generated", words="Ann sells.", permits=("A",)):
    agent = {"id": "1", "slug": "1", "name": "Ann", "content": {"tier": tier, "text": words}}
    parcel = agent | {"permits": [{"number": number, "status": "Closed"} for number in permits]}
    files = {"agents": [agent], "agents/1": agent, "parcels": [parcel], "parcels/1": parcel}
    counts = {"agents": 1, "agencies": 0, "suburbs": 0}
    files |= {"agencies": [], "suburbs": [], "manifest": {"counts": counts}}
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder


@pytest.mark.parametrize(
    ("change", "problems"),
    [
        ({"permits": ["A", "B"]}, set()),
        ({"permits": ["B"]}, {"1 permits have left the export"}),
        ({"tier": "fallback"}, {"1 agents have lost their text"}),
        ({"words": "Bob sells."}, {"1 agents have lost their text"}),
    ],
)
def test_a_reader_notices_what_a_release_has_lost(tmp_path, change, problems):
    current = tmp_path / "current"
    reader = ExportReader(current)
    for folder in (release(tmp_path / "old"), release(tmp_path / "new", **change)):
        current.unlink(missing_ok=True)
        current.symlink_to(folder)
        reader.look()

    assert reader.problems == problems
