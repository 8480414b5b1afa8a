import re
from itertools import permutations

import pytest

from ari_common.model.commands.core import Erase
from ari_common.model.events.imports import ListingRowsImported
from tests.imports.samples import AGENTS, SALES, id_of, names, page_of, pages

NAMED = {"WATTLE": "Wattle Realty"}
LISTED = """<price>950000</price><vendorDetails><name>Vera Vendor</name></vendorDetails>
<listingAgent id="1"><name>Zebedee Quillon</name></listingAgent>
<address><streetNumber>1</streetNumber><street>Elm Street</street><suburb>Bondi</suburb>
<state>NSW</state><postcode>2026</postcode></address>"""
SOLD = "<soldDetails><soldPrice{}>1000000</soldPrice><soldDate>2030-02-01</soldDate></soldDetails>"
MESSAGES = [
    ("current", 1, LISTED),
    ("current", 2, '<listingAgent id="2"><name>Mara Lindqvist</name></listingAgent>'),
    ("sold", 3, SOLD.format("")),
]


def feed(*messages):
    return [
        '<propertyList username="crm-user" password="crm-secret">',
        *(
            f'<residential modTime="2030-02-0{day}-10:00:00" status="{status}">'
            f"<agentID>WATTLE</agentID><uniqueID>L1</uniqueID>{body}</residential>"
            for status, day, body in messages
        ),
        "</propertyList>",
    ]


async def test_messages_make_the_same_listing_in_any_order_and_any_number_of_imports(rig, load):
    await load("listings", feed(*MESSAGES), offices=NAMED)
    expected, events = pages(rig), len(await rig.envelopes())
    figures = page_of(rig, "agents", "Mara Lindqvist")["figures"]
    assert (figures["joint_sales"], figures["total_value"], figures["current_listings"]) == (
        1,
        1_000_000,
        0,
    )
    await load("listings", feed(*MESSAGES))
    assert len(await rig.envelopes()) == events
    assert not re.search("crm-|Vendor", await rig.everything_stored())

    for order in [*permutations(MESSAGES)][3::2]:
        await rig.start_again()
        for message in order:
            await load("listings", feed(message), offices=NAMED)
        assert pages(rig) == expected


async def test_the_later_arrival_wins_a_tie_and_a_hidden_price_stays_hidden(rig, load):
    await load(
        "listings", feed(*MESSAGES, ("sold", 3, SOLD.format(' display="no"'))), offices=NAMED
    )
    await load("listings", feed(("current", 1, LISTED)))
    await load("sales", SALES[:2])

    figures = page_of(rig, "agencies", "Wattle Realty")["figures"]
    assert (figures["sales"], figures["priced_sales"]) == (1, 0)
    assert names(rig, "agents") == ["Mara Lindqvist", "Zebedee Quillon"]
    [first, *_] = await rig.events(ListingRowsImported)
    assert "950000" not in str(first)


async def test_only_a_plain_yes_lifts_what_a_message_hid(rig, load):
    def sale(**displays):
        text = LISTED + SOLD.format("")
        for tag, display in displays.items():
            text = text.replace(f"<{tag}>", f'<{tag} display="{display}">')
        return text

    tags = ("price", "soldPrice", "address", "suburb")
    await load("listings", feed(("sold", 1, sale(**dict.fromkeys(tags, "no")))), offices=NAMED)
    for later in (("withdrawn", 2, ""), ("current", 3, LISTED), ("sold", 4, sale())):
        await load("listings", feed(later))
    assert not re.search(r"\b(950000|1000000|Elm Street|Bondi)\b", await rig.everything_stored())

    await load("listings", feed(("sold", 5, sale(soldPrice="yes", address="yes", suburb="yes"))))

    assert await rig.query("select address, sold_price, list_price from listings") == [
        {"address": "1 Elm Street", "sold_price": 1_000_000, "list_price": None}
    ]


async def test_a_price_that_is_shown_again_is_kept_though_its_messages_come_out_of_order(rig, load):
    messages = [
        ("current", 1, LISTED.replace("<price>", '<price display="no">')),
        ("current", 3, "<price>920000</price>"),
        ("current", 2, '<price display="yes">910000</price>'),
    ]

    await load("listings", feed(*messages), offices=NAMED)

    assert [row["list_price"] for row in await rig.query("select * from listings")] == [920_000]


async def test_pages_wait_for_the_office_s_name_which_is_given_once(rig, load):
    report = await load("listings", feed(*MESSAGES))
    assert (report.waiting, rig.ids("agents")) == (["WATTLE"], set())
    report = await load("listings", feed(*MESSAGES), offices={"TYPO": "Wattle Realty"})
    assert (report.waiting, rig.ids("agencies")) == (["WATTLE"], set())
    assert "code TYPO" in report.notes.first[0]
    refused = await rig.cli("import", "listings", "--agency", "TYPO=Wattle Realty", code=1)
    assert "code TYPO" in refused.err

    await rig.cli("import", "listings", "--agency", "wattle=Wattle Realty")

    assert names(rig, "agencies") == ["Wattle Realty"]
    assert (await load("listings", feed(*MESSAGES))).waiting == []


async def test_replacing_the_sales_of_a_spreadsheet_leaves_those_of_a_feed(rig, load):
    await load("listings", feed(*MESSAGES), offices=NAMED)

    await load("sales", SALES[::4], replace=True)

    assert page_of(rig, "agents", "Zebedee Quillon")["figures"]["sales"] == 1


async def test_an_erased_person_does_not_return_when_their_office_is_named(rig, load):
    await load("agents", AGENTS)
    await rig.order(Erase(agent=id_of(rig, "agents", "Zebedee Quillon")))
    await load("listings", feed(*MESSAGES))

    await load("listings", feed(*MESSAGES), offices=NAMED)

    assert "quillon" not in (await rig.everything_stored()).lower()


async def test_a_profile_that_turns_private_is_taken_down(rig, load):
    private = (
        '<listingAgent id="2" displayAgentProfile="no"><name>Mara Lindqvist</name></listingAgent>'
    )
    await load("listings", feed(*MESSAGES), offices=NAMED)

    for messages in ([("sold", 4, private)], MESSAGES):
        await load("listings", feed(*messages))
        assert b"Lindqvist" not in b"".join(rig.files().values())


@pytest.mark.parametrize("is_at_once", [True, False])
async def test_a_sale_with_a_hidden_address_and_price_hides_them_in_another_report(
    rig, load, is_at_once
):
    """The other report is another agency's, so only the address can find it."""
    hidden = LISTED.replace("<address>", '<address display="no">')
    messages = [hidden] if is_at_once else [LISTED, '<address display="no"/>']
    messages.append(SOLD.format(' display="no"'))
    await load("sales", SALES[:3], source="partner")

    sold = (("sold", day, message) for day, message in enumerate(messages, 1))
    await load("listings", feed(*sold), offices={"WATTLE": "Osprey Homes"})

    sales = page_of(rig, "suburbs", "Bondi")["recent_sales"]
    assert [(s["address"], s["price"]) for s in sales] == [("2 Elm St", 2_000_000), (None, None)]
