"""What a seller sees of sales, and how agents and agencies are ranked."""

from ari_common.model.commands.core import Hide
from tests.imports.samples import AGENTS, id_of, page_of

HEADINGS = "Address,Suburb,State,Postcode,Date,Price,Type,Beds,Agency,Agent,Second agent"
ZEBEDEE, MARA, OMAR = "Zebedee Quillon", "Mara Lindqvist", "Omar Tavita"


def sale(number, price, kind, agent, second="", month=1):
    agency = "Banksia Homes" if agent == OMAR else "Wattle Realty"
    return (
        f"{number} Elm St,Bondi,NSW,2026,15/{month}/2030,{price},{kind},3,{agency},{agent},{second}"
    )


async def test_an_agent_s_figures_can_be_added_up_from_their_sales(rig, load):
    houses = [sale(n, 2_000_000, "House", ZEBEDEE, month=n) for n in range(1, 7)]
    units = [
        sale(n, 600_000, kind, ZEBEDEE) for n, kind in enumerate(["u", "Townhouse", "Flat"], 7)
    ]
    others = [
        sale(10, "undisclosed", "Unit", MARA, ZEBEDEE, 6),
        *(sale(n, 900_000, "Land", OMAR) for n in range(11, 61)),
    ]

    await load("sales", [HEADINGS, *houses, *units, *others])

    page, suburb = page_of(rig, "agents", ZEBEDEE), page_of(rig, "suburbs", "Bondi")
    figures, sales = page["figures"], page["recent_sales"]
    assert figures["houses"] == {"sales": 6, "priced_sales": 6, "median_price": 2_000_000}
    assert figures["units"] == {"sales": 4, "priced_sales": 3, "median_price": 600_000}
    assert figures["sales_by_quarter"] == [0, 0, 6, 4]
    assert (len(sales), sum(s["price"] or 0 for s in sales)) == (10, figures["total_value"])
    assert [s["date"] for s in sales] == sorted((s["date"] for s in sales), reverse=True)
    [joint] = (s for s in sales if s["address"] == "10 Elm St")
    assert (joint["price"], [a["name"] for a in joint["agents"]]) == (None, [MARA, ZEBEDEE])
    assert (page["market"]["sales"], page["market"]["share"]) == (60, 0.1667)
    assert "6 houses at a median price of $2,000,000, and 4 units at" in page["content"]["text"]
    assert "made 10 of the 60 recorded sales" in page["content"]["text"]
    assert (len(suburb["recent_sales"]), page["indexable"]) == (50, True)


async def test_equal_results_rank_equally_whatever_their_prices_and_no_sales_have_no_rank(
    rig, load
):
    await load("agents", [*AGENTS, "Abe Aaron,Acacia Sales,0491 570 158,,Bondi,NSW,2026"])

    await load("sales", [HEADINGS, sale(1, "undisclosed", "", MARA), sale(2, 5_000_000, "", OMAR)])

    suburb = page_of(rig, "suburbs", "Bondi")
    assert [(a["name"], a["rank"], a["ranked"], a["sales"]) for a in suburb["agents"]] == [
        (MARA, 1, True, 1),
        (OMAR, 1, True, 1),
        ("Abe Aaron", 3, False, None),
        (ZEBEDEE, 4, False, 0),
    ]
    assert suburb["figures"]["houses"] is None
    assert not page_of(rig, "agents", "Abe Aaron")["indexable"]


async def test_hiding_a_seller_takes_their_name_off_the_sales_and_leaves_the_market(rig, load):
    await load(
        "sales",
        [HEADINGS, sale(1, 900_000, "House", MARA, ZEBEDEE), sale(2, 800_000, "Unit", OMAR)],
    )
    before = page_of(rig, "suburbs", "Bondi")["figures"]

    await rig.order(Hide(agency=id_of(rig, "agencies", "Banksia Homes")))
    await rig.order(Hide(agent=id_of(rig, "agents", MARA)))
    await rig.export()

    assert page_of(rig, "suburbs", "Bondi")["figures"] == before
    assert not any(
        word in b"".join(rig.files().values()) for word in (b"Banksia", b"Omar", b"Mara")
    )
