import tracemalloc
from collections import defaultdict
from datetime import timedelta
from functools import reduce
from itertools import permutations

import msgspec
import pytest

from ari_common.errors import AriError
from ari_common.model.heard import Heard
from ari_common.model.profiles import Listing
from ari_processor.importing.feeds import updated
from ari_sources.files.reading import BadRow, LeftOut, ReadOptions
from ari_sources.reaxml.feed import updates
from ari_sources.reaxml.memo import Memo
from ari_sources.reaxml.times import read_time

ROOT = '<propertyList date="2026-03-09" username="the-login" password="the-secret">'
DOCTYPE = '<!DOCTYPE propertyList SYSTEM "absent.dtd">'
STREET = "<subNumber>3</subNumber><streetNumber>8</streetNumber><street>GUM STREET</street>"
SUBURB = "<suburb>ENMORE</suburb><state>nsw</state><postcode>2042</postcode>"
PAT = "<name>PAT NGUYEN</name><telephone type='mobile'>+61491570156</telephone>"


def message(body="", status="current", kind="residential", at="2026-03-01-09:00:00"):
    ids = "<agentID>gumtre</agentID><uniqueID>L1</uniqueID>"
    return f'<{kind} modTime="{at}" status="{status}">{ids}{body}</{kind}>'


def feed(*messages):
    return "\n".join([ROOT, *messages, "</propertyList>"])


def agent(body, attributes=""):
    return f"<listingAgent {attributes}>{body}</listingAgent>"


def rows_of(path, **options):
    return list(updates(path, ReadOptions(**options)))


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        path = tmp_path / "feed.xml"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return rows_of(path, **options)

    return read


@pytest.fixture
def one(read):
    return lambda *args, **kwargs: read(feed(message(*args, **kwargs)))[0]


def test_a_full_message_fills_a_listing(one):
    update = one(
        f"<address display='yes'>{STREET}{SUBURB}</address><price>900000.00</price>"
        "<category name='Apartment'/><landDetails><area unit='hectare'>1.250</area></landDetails>"
        "<features><bedrooms>Studio</bedrooms><garages>1</garages><carports>2</carports></features>"
    )

    assert (update.line, update.office, update.key) == (2, "GUMTRE", "L1")
    assert msgspec.convert(update.fields | {"id": ""}, Listing) == Listing(
        id="",
        status="live",
        listing_type="sale",
        channel="residential",
        property_type="Unit",
        address="3/8 Gum Street",
        suburb="Enmore",
        state="NSW",
        postcode="2042",
        bedrooms=0,
        carspaces=3,
        land_area_sqm=12_500,
        list_price=900_000,
    )
    # A later message hides the address. Logs hold these keys, so they must never change.
    hiding = Heard({"hides_address": True}, update.at + timedelta(days=1))
    for messages in permutations([Heard(update.fields, update.at), hiding]):
        hidden = updated(*messages).values
        assert (hidden["address"], hidden["hidden_home"]) == (None, [1098959817, -1880155909])


def test_an_absent_element_is_unchanged_and_an_empty_one_is_cleared(one):
    update = one("<features><bedrooms/></features>")

    assert update.fields.keys() == {"status", "channel", "listing_type", "bedrooms"}
    assert (update.fields["bedrooms"], update.agents) == (None, {})


@pytest.mark.parametrize("tag", ["soldPrice", "price"])
@pytest.mark.parametrize("display", ["no", "range", "0", "FALSE", "perhaps"])
def test_a_hidden_price_is_nowhere(one, tag, display):
    details = f"<{tag} display='{display}'>812345</{tag}><date>2026-02-07</date>"
    update = one(f"<price>812345</price><soldDetails>{details}</soldDetails>", "sold")

    assert (update.fields["hides_price"], update.fields["sold_date"]) == (True, "2026-02-07")
    assert "812345" not in repr(update)


@pytest.mark.parametrize(
    "price", ["<price display='no'>700000</price>", "<price>POA</price>", "<price>1m-2m</price>"]
)
def test_no_asking_price_is_invented(one, price):
    assert one(f"{price}<priceView>$650,000</priceView>").fields.get("list_price") is None


def test_a_hidden_address_keeps_only_its_suburb(one):
    fields = one(f"<address display='no'>{STREET}{SUBURB}</address>").fields

    assert (fields["address"], fields["suburb"], fields["hides_address"]) == (None, "Enmore", True)


def test_a_hidden_suburb_hides_the_whole_address(one):
    address = f"<address>{STREET}<suburb display='no'>Enmore</suburb></address>"

    assert not {"Gum", "Enmore"} & set(
        repr(one(address, kind="commercial")).replace("'", " ").split()
    )


@pytest.mark.parametrize(("status", "offer"), [("leased", "both"), ("sold", "lease")])
def test_a_lease_is_never_a_sale(one, status, offer):
    rent = "<soldDetails><price>52000</price><date>2026-02-07</date></soldDetails>"
    update = one(f"<commercialListingType value='{offer}'/>{rent}", status, "commercial")

    assert update.fields == {"status": "leased", "channel": "commercial", "listing_type": "rent"}


def test_agents_are_given_by_position(one):
    update = one(agent(PAT, "id='2'") + agent("", "id='1'") + agent(PAT, "id='4'"))

    pat = {"first_name": "Pat", "last_name": "Nguyen", "mobile": "0491 570 156"}
    assert {n: a and a.fields for n, a in update.agents.items()} == {1: None, 2: pat, 4: None}


@pytest.mark.parametrize(
    "other",
    [
        agent(f"<agentID>RIVALS</agentID>{PAT}"),
        agent("<name>Sales Team</name>"),
    ],
)
def test_an_agent_who_may_not_be_published_empties_the_position(one, other):
    update = one(other)

    assert (update.agents, len(update.notes)) == ({1: None}, 1)


def test_what_is_repeated_is_read_for_each_message_as_its_own(read):
    body = f"<uniqueListingAgentID>7</uniqueListingAgentID>{PAT}<email>none</email>"
    shown, private = message(agent(body)), message(agent(body, "displayAgentProfile='no'"))
    rows = read(feed(shown, private, shown.replace("gumtre", "wattle"), shown))

    assert [(r.agents[1].key, "mobile" in r.agents[1].fields, len(r.notes)) for r in rows] == [
        ("GUMTRE/7", True, 1),
        ("GUMTRE/7", False, 0),
        ("WATTLE/7", True, 1),
        ("GUMTRE/7", True, 1),
    ]


def test_a_message_has_the_line_on_which_it_starts(read):
    spread = message().replace(" status", "\n status").replace("<agentID>", "\n<agentID>")

    assert [row.line for row in read(feed("\n" * 70_000, spread, spread))] == [70_003, 70_006]


def test_vendors_and_credentials_are_not_yielded(one):
    update = one("<vendorDetails><name>Vera Owner</name></vendorDetails>" + agent(PAT))

    assert not any(secret in repr(update) for secret in ("Vera", "the-login", "the-secret"))


def test_other_messages_are_left_out_or_reported_and_the_rest_are_read(read):
    abroad = message("<address><country>New Zealand</country></address>")
    rows = read(feed(message(kind="rental"), abroad, message(status="gone"), message()))

    assert rows[:2] == [LeftOut(2, "a rental"), LeftOut(3, "not in Australia")]
    assert isinstance(rows[2], BadRow)
    assert rows[3].key == "L1"


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-01-14:05:00",
        "2026-03-01T14:05",
        "2026-03-01-2:05:00 PM",
        "2026-03-01 14:05:00PM",
        "20260301-140500",
        "2026-03-01T04:05:00Z",
    ],
)
def test_times_as_feeds_write_them(text):
    assert read_time(text) == read_time("2026-03-01T14:05:00+10:00")


def test_a_message_with_no_time_takes_that_of_its_file(one):
    assert one(at="0000-00-00").at == read_time("2026-03-09")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1", "windows-1252"])
def test_a_declared_encoding_is_used(read, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>{DOCTYPE}\r\n'
    [update] = read((text + feed(message(agent("<name>Zoë Park</name>")))).encode(encoding))

    assert update.agents[1].fields["first_name"] == "Zoë"


def test_an_undeclared_encoding_can_be_named(read):
    data = feed(message(agent("<name>Zoë Park</name>"))).encode("cp1252")

    with pytest.raises(AriError, match=r"line 2.*--encoding"):
        read(data)
    assert read(data, encoding="cp1252")[0].agents[1].fields["first_name"] == "Zoë"


def test_pasted_control_characters_do_no_harm(one):
    assert one("<description>a\x0bb\x1a</description>") == one()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "cut off"),
        (feed(message())[:-30], "cut off"),
        (ROOT.replace("the-secret", "the-secret<"), "does not allow"),
        (feed(message("<a></b>")), "mismatched tag"),
        ("<html/>", "not REAXML"),
        ('<?xml version="1.0" encoding="klingon"?><propertyList/>', "encoding"),
        ('<!DOCTYPE propertyList [<!ENTITY a "b">]>' + feed(), "declares an entity"),
        (DOCTYPE + feed(message(agent("<name>Zo&euml; Park</name>"))), "an entity"),
        (feed(message(f"<description>{'a' * 2_200_000}</description>")), "larger than 2 MB"),
    ],
    ids=range(9),
)
def test_a_broken_file_is_named_with_its_position_and_not_quoted(read, text, cause):
    with pytest.raises(AriError, match=rf"feed\.xml, line \d+, column \d+: .*{cause}") as raised:
        read(text)

    assert "the-secret" not in str(raised.value)


def test_the_dtd_is_not_read(tmp_path, read):
    (tmp_path / "own.dtd").write_text("not a DTD")

    assert read(DOCTYPE.replace("absent.dtd", str(tmp_path / "own.dtd")) + feed(message()))


def test_a_long_feed_is_not_held(tmp_path):
    path = tmp_path / "feed.xml"
    path.write_text(feed(*[message(agent(PAT) + f"<headline>{'a' * 3000}</headline>")] * 2000))

    tracemalloc.start()
    count = sum(1 for _ in updates(path, ReadOptions()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert count == 2000
    assert peak < 2_000_000


def test_a_memo_forgets_when_its_keys_grow_heavy(monkeypatch):
    monkeypatch.setattr("ari_sources.reaxml.memo._MOST_BYTES", 10_000)
    memo = Memo(len)

    assert [memo[letter * 4000] for letter in "abcd"] == [4000] * 4
    assert len(memo) == 1


def folded(folder, pattern):
    listings = defaultdict(dict)
    for path in sorted((folder / "open" / "reaxml").glob(pattern)):
        for update in rows_of(path):
            listings[update.key] |= update.fields
    return list(listings.values())


def test_the_sample_sequence_ends_in_one_sale(outside_data):
    [sale] = folded(outside_data, "sequence-*")

    assert (sale["status"], sale["sold_price"], sale["list_price"]) == ("sold", 580_000, 600_000)
    assert (sale["sold_date"], sale["bedrooms"]) == ("2009-01-10", 4)


def test_the_sample_commercial_feeds_hold_four_sales(outside_data):
    listings = folded(outside_data, "crm-commercial-*")

    assert (
        sorted(each["status"] for each in listings) == ["leased"] * 2 + ["live"] * 2 + ["sold"] * 4
    )
    assert sum(each.get("sold_price", 0) for each in listings) == 1_894_000


def test_each_field_keeps_its_newest_value_and_time_in_any_order():
    first, second, third = (read_time(day) for day in ("1950-01-01", "2026-01-02", "2026-01-03"))
    messages = [
        Heard({"status": "live", "bedrooms": 2, "list_price": 900_000}, first),
        Heard({"status": "live", "bedrooms": None, "hides_list_price": True}, second),
        Heard({"status": "sold"}, third),
    ]
    expected = {
        "status": (third, "sold"),
        "bedrooms": (second, None),
        "hides_list_price": (second, True),
        "list_price": (first, None),
    }

    for order in permutations(messages):
        assert reduce(updated, order) == Heard.of(expected)
    assert Heard.of(expected).history == expected


def test_an_area_larger_than_any_property_is_left_out(one):
    update = one("<landDetails><area unit='hectare'>99999999999</area></landDetails>")

    assert "land_area_sqm" not in update.fields
    assert "is not an area" in update.notes[0]
