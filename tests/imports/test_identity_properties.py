"""What holds for any order of imports, and for any merge."""

from itertools import chain
from random import Random

import pytest

from ari_common.model.commands.core import Correct, Erase, Hide, Merge, Split
from ari_common.model.events.answers import CommandApplied
from ari_processor.linking.comparing import Comparison
from tests.imports.samples import id_of, names, pages
from tests.worlds.first import weeks
from tests.worlds.playing import Inbox
from tests.worlds.story import LAST_DAY


def files_by_source(seed):
    """A source's own files keep their order, since a later one may mend an earlier."""
    queues = {}
    for week in weeks(seed, offices=5, count=2, noise=2, pace=3):
        for file in week.files:
            queues.setdefault((file.kind, "--source" in file.flags), []).append(file)
    return [*queues.values()]


async def links_of(rig):
    links = await rig.query("select kind, array_agg(id order by id) from links group by 1, page_id")
    unsure = await rig.query("select kind, first, second from judgements where relation = 'unsure'")
    return (
        {(link["kind"], *link["array_agg"]) for link in links},
        {tuple(pair.values()) for pair in unsure},
    )


async def changes_by_a_full_comparison(rig):
    async with rig.session() as context, context.current_tables() as connection:
        comparison = Comparison(connection)
        await comparison.of_all_since(0)
    return dict(comparison.changes)


async def test_the_order_of_imports_changes_no_link(rig):
    rig.set(sales_until=LAST_DAY)
    queues, outcomes = files_by_source(seed=1), []

    for order in (queues, queues[::-1]):
        await rig.start_again()
        assert await Inbox(rig).take(chain(*order)) == []
        assert await changes_by_a_full_comparison(rig) == {}
        outcomes.append(await links_of(rig))

    assert outcomes[0] == outcomes[1]
    assert {kind for kind, *_ in outcomes[0][0]} == {"agency", "agent", "listing"}


LIST = [
    "Name,Agency,Mobile,Office phone,Position,Suburb,State,Postcode",
    "Imogen Farrow,Kestrel Realty,0491 570 737,03 5550 4100,Director,Thornbury,VIC,3071",
    "Callum Dreyer,Kestrel Realty,0491 571 266,03 5550 4100,,Thornbury,VIC,3071",
    "Priya Venkat,Osprey Homes,0491 571 491,03 5550 4200,Partner,Preston,VIC,3072",
    "Hugo Stanmore,Plover Property,0491 571 804,03 5550 4300,,Preston,VIC,3072",
    "Renata Kowal,Egret Estates,0491 572 549,03 5550 4400,Auctioneer,Kew,VIC,3101",
]
SALES = [
    "Address,Suburb,State,Postcode,Date,Price,Agency,Agent",
    "1 Alder St,Thornbury,VIC,3071,02/03/2030,910000,Kestrel Real Estate,Imogen Farow",
    "2 Alder St,Thornbury,VIC,3071,02/03/2030,920000,Kestrel Realty,I. Farrow",
    "3 Alder St,Thornbury,VIC,3071,02/03/2030,930000,Kestrel Realty,Callum Dreyer",
    "4 Alder St,Preston,VIC,3072,02/03/2030,940000,Osprey Homes Pty Ltd,Priya Venkat",
    "5 Alder St,Preston,VIC,3072,02/03/2030,950000,Plover Property,Hugo Stanmore",
]


async def order(rig, command):
    answer = await rig.order(command)
    assert isinstance(answer, CommandApplied), answer


@pytest.mark.parametrize(
    ("kind", "section", "field", "count"),
    [("agent", "agents", "mobile", 3), ("agency", "agencies", "phone", 2)],
)
async def test_a_merge_and_its_split_change_no_byte(rig, load, kind, section, field, count):
    rig.set(export_max_loss=1)
    await load("agents", LIST)
    await load("sales", SALES, "partner")
    ids = [entry["id"] for entry in sorted(rig.read(section), key=lambda entry: entry["name"])]
    random = Random(1)
    hidden, blanked, *others = random.sample(ids, len(ids))
    await order(rig, Hide(**{kind: hidden}))
    await order(rig, Correct(**{kind: blanked}, fields={field: ""}))
    await rig.export()
    before = pages(rig)

    merged = hidden, blanked, *others[: count - 2]
    await order(rig, Merge(kind=kind, ids=merged))
    await rig.export()
    assert pages(rig) != before
    await order(rig, Split(kind=kind, id=random.choice(merged)))
    await rig.export()

    assert pages(rig) == before


async def test_a_split_leaves_a_record_that_came_since_the_merge_with_its_own_person(rig, load):
    rig.set(export_max_loss=1)
    await load("agents", LIST)
    ids = tuple(id_of(rig, "agents", name) for name in ("Callum Dreyer", "Imogen Farrow"))
    await order(rig, Hide(agent=ids[0]))
    await order(rig, Merge(kind="agent", ids=ids))
    await load("sales", SALES[::3], "partner")

    await order(rig, Split(kind="agent", id=ids[0]))
    await rig.export()

    assert names(rig, "agents") == [
        "Hugo Stanmore",
        "Imogen Farrow",
        "Priya Venkat",
        "Renata Kowal",
    ]


async def test_a_merge_of_offices_and_its_split_erase_nobody(rig, load):
    rig.set(export_max_loss=1)
    await load("agents", [*LIST, "Imogen Barrow,Osprey Homes,,03 5550 4200,,Preston,VIC,3072"])
    ids = tuple(id_of(rig, "agencies", name) for name in ("Kestrel Realty", "Osprey Homes"))
    await order(rig, Erase(agent=id_of(rig, "agents", "Imogen Farrow")))

    await order(rig, Merge(kind="agency", ids=ids))
    await rig.export()
    await order(rig, Split(kind="agency", id=ids[0]))
    await rig.export()

    assert "Imogen Barrow" in names(rig, "agents")
