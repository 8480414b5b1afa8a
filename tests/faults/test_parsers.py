"""Whatever a parser is given, it returns what can be stored, or refuses in its own way."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ari_common import text
from ari_common.errors import AriError
from ari_common.model import commands, events
from ari_common.model.commands.registry import COMMANDS
from ari_common.model.events.decoding import EVENT_TYPES, decode
from ari_common.model.events.work import Call, RunEnded
from ari_common.model.fields import BadField, cleaned, field_names
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_common.runtime.settings.loading import TYPES, load_settings, variable
from ari_processor.backups.archive import Archive, writing
from ari_sources import seeds
from ari_sources.domain import bodies, paging, verdicts
from ari_sources.domain.fields import Fields
from ari_sources.files.reading import ReadOptions

NOW = datetime(2030, 1, 1, tzinfo=UTC)
AWKWARD = [
    *("", " ", "\x00", "a\x00b", "\ud800", "e\u0301", "\u2028", "<p>x</p>", "&#0;&#1;&#xd800;"),
    *("NaN", "1e999", "-1", "²", "٣", "9" * 30, "7", "true", "NSW", "sold", "Suburb"),
    *("http://[", "http://a b", "example.com", "javascript:alert(1)", "x" * 600, "x " * 300),
    *("2030-02-30", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00"),
]
words = st.sampled_from(AWKWARD) | st.text(st.characters(), max_size=12)
numbers = st.sampled_from([0, 1, 7, -1, 2**31, 2**63, 10**400, 1e308, float("nan"), float("inf")])
scalars = words | numbers | st.none() | st.booleans()
values = scalars | st.lists(scalars, max_size=2) | st.dictionaries(words, scalars, max_size=2)
# A busy machine is no failure.
quick = settings(max_examples=50, suppress_health_check=[HealthCheck.too_slow])


def objects(names):
    return st.dictionaries(st.sampled_from(sorted(names)), values, max_size=3)


def assert_storable(value):
    """It fits the log's JSON, Postgres's text and Postgres's bigint."""

    def whole(digits):
        assert abs(int(digits)) < 2**63

    encoded = msgspec.json.encode(value)
    json.loads(encoded, parse_int=whole)
    assert b"\\u0000" not in encoded.replace(b"\\\\", b"")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("parsers")


@quick
@given(st.lists(words, max_size=3).map("".join))
def test_text_is_cleaned_for_storing(raw):
    line, prose, url = text.one_line(raw), text.prose(raw), text.web_url(raw)

    assert_storable([line, prose, url, text.reason(raw)])
    assert len(line) <= text.LONGEST_LINE
    assert len(line.splitlines()) <= 1
    assert url is None or re.fullmatch(r"(?i)https?://\S+", url)


@quick
@given(values)
def test_a_field_is_clean_or_absent(value):
    fields = Fields({"it": value})
    getters = ("text", "first_text", "word", "prose", "url", "flag", "day", "number", "count", "id")

    assert_storable([getattr(fields, getter)("it") for getter in getters])


BODY_FIELDS = set(re.findall(r'"([a-z]\w*)"', Path(bodies.__file__).read_text()))


@pytest.mark.parametrize(
    "read",
    [
        lambda body: bodies.agency(body, 7),
        lambda body: bodies.agent(body, 7),
        *(lambda body, read=read: read([body]) for read in (bodies.agency_hits, bodies.listings)),
        *(lambda body, read=read: read([body]) for read in (bodies.listing_hits, bodies.suburb_id)),
    ],
)
@quick
@given(value=values, changes=objects(BODY_FIELDS))
def test_a_reply_with_anything_in_every_field_is_read_or_found_unreadable(read, value, changes):
    flat = dict.fromkeys(BODY_FIELDS, value) | {"id": 7, "agentId": 7, "name": "A", "lastName": "B"}
    body = flat
    for _ in range(2):
        parts = ("details", "profile", "contactDetails", "general", "listing", "advertiser")
        parts += ("addressParts", "priceDetails", "saleDetails", "soldDetails", "soldData")
        body = flat | dict.fromkeys(parts, body) | {"agents": [body], "ids": [body]}

    with suppress(bodies.Unreadable):
        assert_storable(read(body | changes))


@pytest.mark.parametrize("read", [bodies.agency_hits, bodies.listing_hits, bodies.listings])
@quick
@given(body=values)
def test_only_an_empty_list_means_no_results(read, body):
    with suppress(bodies.Unreadable):
        assert read(body).items or body == []


HEADERS = ("retry-after", "x-quota-exceeded", "x-domain-security-reason")


@quick
@given(
    status=st.sampled_from([301, 400, 401, 403, 404, 408, 429, 500]) | st.integers(300, 599),
    headers=st.dictionaries(st.sampled_from(HEADERS), words),
    body=st.binary(max_size=20) | objects(["title", "detail"]).map(json.dumps).map(str.encode),
)
def test_every_failure_has_a_reason_and_none_is_a_success(status, headers, body):
    reply, call = verdicts.Reply(status, headers, body), Call(endpoint="/", verdict="ok")

    outcome = verdicts.failure(reply, call, NOW)

    assert outcome.result in ("failed", "transient", "unreadable", "blocked")
    assert outcome.call.verdict != "ok"
    assert f"HTTP {status}" in outcome.reason
    assert_storable([outcome.call, text.reason(outcome.reason)])


@quick
@given(count=st.integers(0, 60), size=st.integers(1, 9), counts=st.booleans(), loops=st.booleans())
def test_paging_gets_every_result_with_one_call_to_spare_at_most(count, size, counts, loops):
    pages = [list(range(count))[start : start + size] for start in range(0, count, size)]
    page, found, calls = paging.Page(), set(), 0
    while isinstance(page, paging.Page):
        beyond_the_end = pages[-1] if loops and pages else []
        ids = pages[page.number - 1] if page.number <= len(pages) else beyond_the_end
        found, calls = found | set(ids), calls + 1
        page = paging.turn(page, bodies.Results(ids, ids, len(ids)), count if counts else None)

    assert (page, found) == ("finished", set(range(count)))
    assert calls <= (max(len(pages), 1) if counts else len(pages) + 1)


@settings(quick, max_examples=200)
@given(st.data(), st.sampled_from(sorted(COMMANDS)))
def test_a_command_is_rejected_or_means_the_same_when_sent_again(data, name):
    bodies = objects(COMMANDS[name].__struct_fields__).map(json.dumps).map(str.encode)
    try:
        command = commands.parse(COMMANDS, name, data.draw(bodies | st.binary(max_size=20)))
    except commands.Rejected as rejected:
        assert_storable(text.reason(str(rejected)))
    else:
        assert commands.parse(COMMANDS, name, msgspec.json.encode(command)) == command


@quick
@given(st.data(), st.sampled_from(EVENT_TYPES))
def test_a_message_is_an_event_or_has_a_problem(data, kind):
    fields = {"type": kind.__name__, "at": NOW.isoformat(), "agent": 7, "id": "7", "override": 7}
    whole = json.dumps(fields | data.draw(objects(kind.__struct_fields__))).encode()

    record = decode(1, "", whole[: data.draw(st.none() | st.integers(0, len(whole)))])

    assert (record.event is None) == (record.problem is not None)
    if record.event:
        assert decode(1, "", events.encode(record.event)).event == record.event


@pytest.mark.parametrize(
    "value",
    [
        *("NaN", "1e999", "-1", "²", "9" * 30, "true", "[", "{}", '{"a": null}', ",", "http://["),
        "~no-such-user/export",
        # How a byte that is not UTF-8 reaches Python's environment.
        "\udcff",
    ],
    ids=ascii,
)
def test_a_setting_is_usable_or_is_refused_by_name(value, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    refusals = {}
    for name in map(variable, TYPES.keys() - {"home"}):
        try:
            load_settings({"ARI_HOME": str(tmp_path), name: value})
        except AriError as error:
            refusals[name] = str(error)

    assert [name for name, message in refusals.items() if name not in message] == []


@quick
@given(st.data(), st.sampled_from([AgentProfile, AgencyProfile]))
def test_an_operators_fields_are_clean_or_refused(data, kind):
    given = json.dumps({data.draw(st.sampled_from(field_names(kind))): data.draw(values)})

    with suppress(BadField, msgspec.DecodeError):
        assert_storable(cleaned(kind, msgspec.json.decode(given)))


@quick
@given(
    agency=objects([*field_names(AgencyProfile), "id", "agents", "suburbs"]),
    agent=objects([*field_names(AgentProfile), "id"]),
    suburb=objects(["name", "state", "postcode"]),
)
def test_a_seed_file_gives_storable_rows_or_is_refused(folder, agency, agent, suburb):
    agents = [{"id": 2, "last_name": "B"} | agent]
    suburbs = [{"name": "Bondi", "state": "NSW"} | suburb]
    entry = {"id": 1, "name": "A", "agents": agents, "suburbs": suburbs} | agency
    (folder / "seed.json").write_text(json.dumps({"agencies": [entry]}))

    with suppress(AriError):
        assert_storable(list(seeds.read(folder / "seed.json", ReadOptions()).rows))


def backed_up(path, messages, blobs):
    with writing(path) as writer:
        for seq, data in enumerate(messages, 1):
            writer.add(decode(seq, "ari.events.runs", data))
        for name, data in blobs.items():
            writer.add_blob(name, data)


def contents(path):
    archive = Archive(path)
    return [record.data for record in archive.envelopes()], dict(archive.blobs())


ENDED = events.encode(RunEnded(at=NOW, run="r", status="completed"))


@quick
@given(
    st.lists(st.binary() | st.sampled_from([ENDED, msgspec.json.format(ENDED)]), max_size=4),
    st.dictionaries(st.text(min_size=1), st.binary(), max_size=3),
)
def test_a_backup_gives_back_what_it_was_given(folder, messages, blobs):
    backed_up(folder / "backup.zip", messages, blobs)

    assert contents(folder / "backup.zip") == (messages, blobs)


def test_a_backup_that_is_damaged_anywhere_is_refused_or_still_gives_the_same(tmp_path):
    path, stored = tmp_path / "backup.zip", ([ENDED, b"junk"], {"pages/1": b"page"})
    backed_up(path, *stored)
    whole = path.read_bytes()

    for at in range(len(whole)):
        flipped = (whole[:at] + bytes([whole[at] ^ bit]) + whole[at + 1 :] for bit in (1, 128))
        for damaged in (whole[:at], *flipped):
            path.write_bytes(damaged)
            with suppress(AriError):
                assert contents(path) == stored
