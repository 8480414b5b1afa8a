"""What an erasure, a hide or a blank keeps back, for as long as its reason stands and no longer."""

import re

import pytest

from ari_common.errors import AriError
from ari_common.model.commands.core import Correct, Erase, Hide, Split, Unhide
from ari_exporter.export import export
from tests.imports.samples import id_of, names, pages
from tests.imports.test_weeks import CALLUM, IMOGEN, KESTREL, OSPREY, counts, order, sale, sales

MOBILE, OTHER_MOBILE = "0491 570 737", "0491 570 313"


def listing(*people, agency=KESTREL, phone=""):
    """Each is a name, and perhaps a mobile after a comma."""
    rows = (f"{agency},{phone},Thornbury,VIC,{person}" for person in people)
    return ["Agency,Office phone,Suburb,State,Name,Mobile", *rows]


@pytest.fixture(autouse=True)
def _pages_may_go(rig):
    rig.set(export_max_loss=1)


async def test_an_import_that_was_never_compared_is_not_published(rig, load, monkeypatch):
    await load("agents", listing(f"{IMOGEN},{MOBILE}", CALLUM))
    await order(rig, Hide(agent=id_of(rig, "agents", IMOGEN)))
    monkeypatch.setattr("ari.importing.link_records", None)
    with pytest.raises(TypeError):
        await load("agents", listing(f"{IMOGEN},{MOBILE}"), "partner")

    async with rig.session() as context:
        with pytest.raises(AriError, match="wait for processor"):
            await export(context)
    await rig.cli("hide", "agent", id_of(rig, "agents", CALLUM))

    assert names(rig, "agents") == []


async def test_a_tombstone_knows_slips_after_its_source_has_gone(rig, load):
    await load("agents", listing(IMOGEN, CALLUM))
    await order(rig, Erase(agent=id_of(rig, "agents", IMOGEN)))
    await rig.cli("sources", "remove", "own", "--yes")

    await load(
        "sales", sales(sale("1 Birch St", "Imogen Farow"), sale("2 Birch St", CALLUM)), "crm"
    )

    assert names(rig, "agents") == [CALLUM]


async def test_an_erasure_does_not_give_a_blanked_mobile_back_to_the_office(rig, load):
    await load("agents", listing(f"{IMOGEN},{MOBILE}", CALLUM, phone=MOBILE))
    id = id_of(rig, "agents", IMOGEN)
    await order(rig, Correct(agent=id, fields={"mobile": ""}))

    await order(rig, Erase(agent=id))

    assert MOBILE.encode() not in b"".join(pages(rig).values())


async def test_someone_else_stays_so_for_that_erasure_and_no_other(rig, load):
    await load("agents", listing(f"{IMOGEN},{MOBILE}", CALLUM))
    erased, callum = (id_of(rig, "agents", name) for name in (IMOGEN, CALLUM))
    await load("agents", listing(f"{IMOGEN},{OTHER_MOBILE}"), "partner")
    [namesake] = rig.ids("agents") - {erased, callum}
    await order(rig, Erase(agent=erased))
    await order(rig, Split(kind="agent", id=namesake, other=callum))

    await order(rig, Erase(agent=callum))
    assert rig.ids("agents") == set()

    await order(rig, Split(kind="agent", id=namesake))
    await load("agents", listing(f"{IMOGEN},{MOBILE}"), "third")
    assert rig.ids("agents") == {namesake}


async def test_a_split_from_an_erased_person_leaves_a_page_whole(rig, load):
    await load("agents", listing(IMOGEN, CALLUM))
    await order(rig, Erase(agent=id_of(rig, "agents", IMOGEN)))
    [kept_back] = (await load("agents", listing(IMOGEN, agency=OSPREY), "partner")).kept_back
    await load("sales", sales(sale("1 Birch St", "Imogen Farow", OSPREY)), "gazette")

    await order(rig, Split(kind="agent", id=kept_back.id))

    assert dict(counts(rig, "agents"))[IMOGEN] == 1


async def test_an_unhide_reaches_a_record_that_has_since_left_the_page(rig, load):
    await load("agents", listing(f"{IMOGEN},{MOBILE}"))
    await load("sales", sales(sale("1 Birch St", "I. Farrow")))
    await order(rig, Hide(agent=(id := id_of(rig, "agents", IMOGEN))))
    await load("agents", listing(f"{IMOGEN},{MOBILE}", f"Ivan Farrow,{OTHER_MOBILE}"))
    assert names(rig, "agents") == ["Ivan Farrow"]

    await order(rig, Unhide(agent=id))

    assert names(rig, "agents") == [IMOGEN, "Ivan Farrow"]
    assert await rig.query("select from agents where status = 'hidden'") == []


async def test_a_hide_names_what_else_it_keeps_back_and_outlasts_its_source(rig, load):
    await load("agents", listing(f"{IMOGEN},{MOBILE}"))
    id = id_of(rig, "agents", IMOGEN)
    await load("agents", listing(f"{IMOGEN},{OTHER_MOBILE}", CALLUM), "partner")

    assert "kept back too" in (await rig.order(Hide(agent=id))).message
    await rig.cli("sources", "remove", "own", "--yes")

    assert names(rig, "agents") == [CALLUM]


def with_emails(*people, agency=KESTREL):
    heading, *rows = listing(*people, agency=agency)
    return [f"{heading},Email,Bio", *rows]


async def test_a_hide_holds_for_a_doubt_after_a_move_and_at_one_remove(rig, load):
    await load("agents", listing(f"{IMOGEN},{MOBILE}", CALLUM))
    await order(rig, Hide(agent=id_of(rig, "agents", IMOGEN)))
    await load("agents", listing(f"{IMOGEN},0491 570 110"), "stale")
    await load("agents", [*listing(CALLUM), *listing(f"{IMOGEN},{MOBILE}", agency=OSPREY)[1:]])

    await load("agents", with_emails(f"{IMOGEN},{MOBILE},if@example.com", agency=OSPREY), "partner")
    far = with_emails(f"{IMOGEN},{OTHER_MOBILE},if@example.com", agency="Far Away")
    await load("agents", far, "third")

    assert names(rig, "agents") == [CALLUM]


async def test_a_hide_of_an_initial_holds_for_all_whom_it_fits(rig, load):
    await load("sales", sales(sale("1 Birch St", "I. Farrow")))
    await order(rig, Hide(agent=id_of(rig, "agents", "I. Farrow")))

    await load("agents", listing(f"{IMOGEN},{MOBILE}", f"Ivan Farrow,{OTHER_MOBILE}"))

    assert names(rig, "agents") == []


async def test_a_blank_holds_for_a_later_record_s_number_and_outlasts_its_source(rig, load):
    await load("agents", with_emails(f"{IMOGEN},{MOBILE},if@example.com"))
    await order(rig, Correct(agent=id_of(rig, "agents", IMOGEN), fields={"mobile": ""}))
    await load("agents", with_emails(f"{IMOGEN},,if@example.com,Call {MOBILE}"), "partner")
    heading, row = with_emails(f"{IMOGEN},0491 570 110,if@example.com,Ring 0491570110")
    await load("agents", [heading, row.replace(f"{KESTREL},", f"Farrow Homes,{MOBILE}")], "third")

    def numbers():
        return re.findall(rb"570 ?(?:737|110)", b"".join(pages(rig).values()))

    assert (names(rig, "agents"), numbers()) == ([IMOGEN], [])
    await rig.cli("sources", "remove", "own", "--yes")
    assert (names(rig, "agents"), numbers()) == ([IMOGEN], [])


@pytest.mark.parametrize("verb", [Hide, Erase])
@pytest.mark.parametrize(
    "weeks",
    [
        [(f"Imogen Hart,{MOBILE}", KESTREL), (f"Imogen Hart,{OTHER_MOBILE}", KESTREL)],
        [(f"{IMOGEN},{OTHER_MOBILE}", OSPREY)],
    ],
    ids=["a new surname and then a new mobile", "a move with a new mobile"],
)
async def test_someone_who_is_taken_down_stays_out_as_their_list_changes(rig, load, verb, weeks):
    await load("agents", listing(f"{IMOGEN},{MOBILE}", CALLUM))
    await order(rig, verb(agent=id_of(rig, "agents", IMOGEN)))

    for person, agency in weeks:
        await load("agents", [*listing(CALLUM), listing(person, agency=agency)[1]], replace=True)

    assert names(rig, "agents") == [CALLUM]


@pytest.mark.parametrize("verb", [Hide, Erase])
async def test_a_sale_that_is_first_with_a_move_nearby_publishes_nobody(rig, load, verb):
    await load("agents", [*listing(f"{IMOGEN},{MOBILE}"), listing(CALLUM, agency=OSPREY)[1]])
    await order(rig, verb(agent=id_of(rig, "agents", IMOGEN)))
    heading, row = sales(sale("1 Birch St", agency=OSPREY))

    await load("sales", [f"{heading},Agent mobile", f"{row},{OTHER_MOBILE}"], "crm")

    assert names(rig, "agents") == [CALLUM]


async def test_an_erased_person_s_one_word_names_keep_back_them_and_no_colleague(rig, load):
    await load("agents", listing(f"{IMOGEN},{MOBILE}"))
    await load("sales", sales(sale("1 Birch St", "Imogen"), sale("2 Birch St", "Immy")))
    await rig.cli("merge", "agent", *rig.ids("agents"))
    await order(rig, Erase(agent=id_of(rig, "agents", IMOGEN)))

    await load("agents", listing(f"Imogen Hart,{OTHER_MOBILE}"))
    await load("sales", sales(sale("3 Birch St", "Immy")), "crm")

    assert names(rig, "agents") == ["Imogen Hart"]


@pytest.mark.parametrize("verb", [Hide, Erase])
async def test_what_may_be_an_english_name_of_theirs_stays_out(rig, load, verb):
    await load("agents", listing("Xiaoming Zhou", CALLUM))
    await order(rig, verb(agent=id_of(rig, "agents", "Xiaoming Zhou")))

    await load("sales", sales(sale("1 Birch St", "Simon Zhou")))

    assert names(rig, "agents") == [CALLUM]


async def test_an_office_stays_one_when_its_only_shared_agent_is_erased(rig, load):
    await load("agents", listing(IMOGEN, CALLUM))
    row = sale("1 Birch St", agency="Kestrel Real Estate").replace("Thornbury", "Kew")
    await load("sales", sales(row.replace("3071", "3101")))

    await order(rig, Erase(agent=id_of(rig, "agents", IMOGEN)))

    assert counts(rig, "agencies") == [(KESTREL, 1)]
