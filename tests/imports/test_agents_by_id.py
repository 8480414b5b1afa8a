"""A feed's agents who are given by `uniqueListingAgentID`, with or without a name."""

from itertools import permutations

from msgspec import structs

from ari_common.model.commands.core import Erase
from ari_common.model.events.imports import AgentImported, ImportFinished
from tests.imports.samples import id_of, names, page_of

OFFICES = {"WATTLE": "Wattle Realty"}
ZEB = "<name>Zebedee Quillon</name><email>zeb@wattle.example</email>"
MARA = "<name>Mara Lindqvist</name>"
MOBILE = '<telephone type="mobile">{}</telephone>'


def sale(day, key, body="", *, listing=None, office="WATTLE", shown=""):
    listing, shown = listing or day, shown and f'displayAgentProfile="{shown}"'
    return f"""<residential modTime="2030-02-0{day}-10:00:00" status="sold">
    <agentID>{office}</agentID><uniqueID>{listing}</uniqueID>
    <listingAgent id="1" {shown}>
    <uniqueListingAgentID>{key}</uniqueListingAgentID>{body}</listingAgent>
    <address><streetNumber>{listing}</streetNumber><street>Elm Street</street>
    <suburb>Bondi</suburb><state>NSW</state><postcode>2026</postcode></address>
    <soldDetails><soldDate>2030-02-01</soldDate></soldDetails></residential>"""


def feed(*messages):
    return ["<propertyList>", *messages, "</propertyList>"]


def sales(rig):
    return {n: page_of(rig, "agents", n)["figures"]["sales"] for n in names(rig, "agents")}


async def test_the_id_gets_the_sale_wherever_in_the_import_it_is_named(rig, load):
    folder = rig.folder / "feed"
    folder.mkdir()
    first = sale(1, "z"), sale(2, "m", MARA), sale(3, "z", listing=2), sale(4, "m")
    (folder / "1.xml").write_text("".join(feed(*first)))
    (folder / "2.xml").write_text("".join(feed(sale(5, "z", ZEB), sale(6, "z", "<name/>"))))

    report = await load("listings", folder, offices=OFFICES)

    assert sales(rig) == {"Mara Lindqvist": 1, "Zebedee Quillon": 4}
    assert report.notes.count == 0
    events = len(await rig.envelopes())
    await load("listings", folder)
    assert len(await rig.envelopes()) == events


async def test_an_unknown_id_is_reported_and_its_sale_waits_for_nobody_else(rig, load):
    offices = OFFICES | {"BANKSA": "Banksia Realty"}
    elsewhere = sale(3, "z", "<name>Ivo Tarrant</name>", office="BANKSA")
    unknown = sale(2, "z", MOBILE.format("0491 570 156"), listing=1)

    report = await load("listings", feed(sale(1, "m", MARA), unknown, elsewhere), offices=offices)

    [note] = report.notes.first
    assert "line 9: no message names the agent WATTLE/z" in note
    assert sales(rig) == {"Ivo Tarrant": 1, "Mara Lindqvist": 0}
    assert "570 156" not in await rig.everything_stored()

    await load("listings", feed(sale(4, "z", ZEB)))
    report = await load("listings", feed(sale(5, "z")))
    assert sales(rig) == {"Ivo Tarrant": 1, "Mara Lindqvist": 0, "Zebedee Quillon": 3}
    assert report.notes.count == 0


async def test_each_field_takes_its_newest_value_however_the_messages_arrive(rig, load):
    rig.set(export_emails=True)
    named = sale(1, "z", ZEB + MOBILE.format("0491 570 156"))
    later = sale(2, "z", MOBILE.format("0491 570 157")), sale(3, "z", "<email/>")
    apart = [[[named], *([one] for one in order), [named]] for order in permutations(later)]

    for imports in [[[*later, named]], *apart]:
        await rig.start_again()
        for messages in imports:
            await load("listings", feed(*messages), offices=OFFICES)

        page = page_of(rig, "agents", "Zebedee Quillon")
        assert (page["email"], page["mobile"]) == (None, "0491 570 157")


async def test_an_agent_who_was_stored_without_a_history_is_known_by_their_id(rig, load):
    await load("listings", feed(sale(2, "z", ZEB)), offices=OFFICES)
    [stored], [finished] = await rig.events(AgentImported), await rig.events(ImportFinished)
    await rig.append(*(structs.replace(stored, history={}), finished))

    await load("listings", feed(sale(1, "z", "<name>Zeb Older</name>"), sale(3, "z")))

    assert sales(rig) == {"Zebedee Quillon": 3}


async def test_an_id_alone_can_make_a_profile_private_but_not_public(rig, load):
    await load("listings", feed(sale(1, "z", ZEB)), offices=OFFICES)

    for message in (sale(2, "z", shown="no"), sale(3, "z"), sale(1, "z", ZEB)):
        await load("listings", feed(message))
        assert sales(rig) == {}

    await load("listings", feed(sale(4, "z", shown="yes")))
    assert sales(rig) == {"Zebedee Quillon": 4}


async def test_an_agent_whom_a_replacement_retired_returns_by_their_id(rig, load):
    await load("listings", feed(sale(1, "z", ZEB)), offices=OFFICES)
    await load("listings", feed(sale(2, "m", MARA)), replace=True)

    await load("listings", feed(sale(3, "z")))

    assert sales(rig) == {"Mara Lindqvist": 1, "Zebedee Quillon": 1}


async def test_an_erased_agent_does_not_return_by_their_id_or_by_a_new_one(rig, load):
    await load("listings", feed(sale(1, "z", ZEB), sale(2, "m", MARA)), offices=OFFICES)
    await rig.order(Erase(agent=id_of(rig, "agents", "Zebedee Quillon")))
    moved = "<email>quillon@elsewhere.example</email>"

    by_id = await load("listings", feed(sale(3, "z", moved, listing=2)))
    anew = await load("listings", feed(sale(4, "new", ZEB), sale(5, "new", moved)))

    assert (by_id.erased, by_id.notes.count, anew.erased) == (1, 0, 1)
    assert sales(rig) == {"Mara Lindqvist": 0}
    assert "quillon" not in (await rig.everything_stored()).lower()
