from ari_common.model.commands.core import Unlist
from ari_common.model.events.answers import CommandRejected
from ari_common.model.places import Suburb
from tests.support.rig import BONDI, MANLY, RYDE

CARLTON = Suburb("Carlton", "VIC", "3053", population=50_000)


def agencies_of(rig, *suburbs):
    return {str(agency.id) for suburb in suburbs for agency in rig.agencies(suburb)}


async def test_a_removed_suburb_costs_no_call_and_has_no_page_until_it_is_imported_again(rig):
    await rig.start_sandbox([BONDI, MANLY, RYDE], agencies=3, agents=4)
    assert isinstance(await rig.order(Unlist(suburbs=["Bondi", "Manley"])), CommandRejected)
    await rig.order(Unlist(suburbs=["ryde nsw"]))
    await rig.run()
    assert rig.ids("suburbs") == {BONDI.id, MANLY.id}
    agents = rig.read("agents")

    await rig.cli("suburbs", "remove", "Manly")

    assert (rig.ids("suburbs"), rig.ids("agencies")) == ({BONDI.id}, agencies_of(rig, BONDI))
    listed = (await rig.cli("suburbs", "list", "--json")).json
    assert [(s["name"], s["status"], s["agencies"]) for s in listed] == [
        ("Bondi", "searched", 3),
        ("Manly", "removed", 0),
        ("Ryde", "removed", 0),
    ]
    rig.next_day(31)
    assert (await rig.run()).calls == 4
    (rig.folder / "again.csv").write_text("Suburb,State\nManly,NSW\n")
    await rig.cli("suburbs", "import", "again.csv")
    await rig.export()
    assert [agent["id"] for agent in rig.read("agents")] == [agent["id"] for agent in agents]
    await rig.assert_a_rebuild_agrees()


async def test_a_limit_by_state_holds_for_searches_refreshes_and_the_export(rig):
    await rig.start_sandbox([BONDI, CARLTON], agencies=2, agents=1)

    assert (await rig.run(states="nsw")).calls == 4
    assert rig.ids("suburbs") == {BONDI.id}
    assert (await rig.run(export_states="NSW")).calls == 4
    assert rig.ids("agencies") == agencies_of(rig, BONDI)

    rig.next_day(31)
    assert (await rig.run(states="VIC")).calls == 3
    assert (rig.ids("states"), rig.ids("agencies")) == ({"VIC"}, agencies_of(rig, CARLTON))
    assert len(rig.ids("agents")) == 2


async def test_a_repeated_target_takes_every_value_even_past_a_rejection(rig):
    await rig.start_sandbox([BONDI, MANLY, RYDE])
    await rig.order(Unlist(suburbs=["Manly"]))
    flags = [part for name in ("Bondi", "Manly", "Ryde") for part in ("--suburb", name)]

    answers = (await rig.cli("override", *flags, "--json", code=1)).json

    assert [answer["accepted"] for answer in answers] == [True, False, True]
    assert len(await rig.query("select from overrides")) == 2
    await rig.cli("override", *flags, "--state", "NSW", "--state", "VIC", code=2)
