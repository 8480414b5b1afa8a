"""Each of the scorer's checks can fail."""

import json
from datetime import date

import pytest

from tests.worlds import first
from tests.worlds.scoring import page_with_mobile, score
from tests.worlds.story import Person, Sale, Week

DAY = date(2026, 3, 7)
ZOE, GARY = "0491 570 006", "0491 570 156"


@pytest.fixture
def week():
    people = {
        1: Person("Zoë O'Dunby", {ZOE, "zoe@example.com"}),
        2: Person("Gary Pellham", {GARY}),
    }
    sales = [
        Sale("Wirradell", {"1/23 Kiln Street", "U1/23 Kiln St"}, {DAY}, {1}),
        Sale("Wirradell", {"12/3 Kiln Street"}, {date(2026, 3, 8)}, {2}),
        Sale("Coolawick", {"9 Dray Road"}, {DAY}, {1, 2}),
    ]
    return Week([], [], people, sales)


def sale(address, suburb="Wirradell", **fields):
    shown = {"id": address, "address": address, "suburb": suburb, "date": str(DAY)}
    return shown | {"price": None, "agents": []} | fields


HERS, HIS, JOINT = (
    sale("u1/23 KILN ST."),
    sale("12/3 Kiln Street"),
    sale("9 Dray Road", "Coolawick"),
)


def page(name, *sales, **fields):
    about = {"id": name, "name": name, "source": "own", "agency": {"name": "Yabby Realty"}}
    figures = {"figures": {"sales": len(sales) or None}, "recent_sales": sales}
    return about | figures | {"mobile": None, "email": None} | fields


def export(*agents, **others):
    files = {f"agents/{n}.json": agent for n, agent in enumerate(agents)}
    files |= {f"{section}/one.json": content for section, content in others.items()}
    return {path: json.dumps(content).encode() for path, content in files.items()}


def kinds(findings):
    return [finding.kind for finding in findings]


HER_PAGE, HIS_PAGE = page("ZOE ODUNBY", HERS, JOINT), page("Gary Pellham", HIS, JOINT, mobile=GARY)


def test_a_true_export_has_no_fault(week):
    result = score(week, export(HER_PAGE, HIS_PAGE), review_items=1)
    assert (result.right, result.shared, result.leaks, result.strays) == (100, [], [], [])
    assert (result.review_per_100, result.published_sales, result.true_sales) == (50, 3, 3)


@pytest.mark.parametrize(
    ("pages", "reason"),
    [
        ([], "no page"),
        ([HIS_PAGE, page("Gaz Pellham", JOINT)], "several pages"),
        ([HIS_PAGE, page("Gary Pellham", id="unmarked")], "several pages"),
        ([page("Gaz Pellham", HIS, JOINT)], "name"),
        ([page("Gary Pellham", HIS)], "too few"),
        ([page("Gary Pellham", HIS, HIS, JOINT)], "too many"),
    ],
)
def test_each_way_of_being_wrong_is_told(week, pages, reason):
    result = score(week, export(HER_PAGE, *pages), 0)
    assert (result.right, kinds(result.wrong)) == (50, [reason])


def test_one_who_has_left_needs_no_page(week):
    week.people[2].status = "left"
    assert score(week, export(HER_PAGE), 0).right == 100


@pytest.mark.parametrize(
    "mixed",
    [
        page("Gary Pellham", HIS, HERS),
        page("Gary Pellham", HIS, sale(None)),
        page("Gary Pellham", HIS, mobile="+61491570006"),
        page("Gary Pellham", mobile=GARY, email="Zoe@example.com"),
    ],
)
def test_a_page_with_the_marks_of_two_people_is_shared(week, mixed):
    assert len(score(week, export(mixed), 0).shared) == 1


@pytest.mark.parametrize("status", ["hidden", "erased"])
def test_one_who_was_taken_down_leaks_by_a_page_a_sale_or_a_contact(week, status):
    week.people[2].status = status
    naming = {"recent_sales": [HIS | {"agents": [{"id": "gone", "name": "Gary Pellham"}]}]}
    assert not score(week, export(HER_PAGE), 0).leaks
    assert kinds(score(week, export(page("G. Pellham", JOINT)), 0).leaks) == ["page"]
    assert kinds(score(week, export(agencies=naming), 0).leaks) == ["seller"]
    assert kinds(score(week, export(states=f"Ring {GARY}"), 0).leaks) == ["contact"]


@pytest.mark.parametrize(
    ("text", "leaks"),
    [
        ("0491570006", 1),
        ("+61 491-570-006", 1),
        ("(04) 9157\u00a00006", 1),
        ("mailto:ZOE@example.com", 1),
        ("chloezoe@example.com", 0),
        (GARY, 0),
    ],
)
def test_a_withheld_contact_leaks_in_any_spacing(week, text, leaks):
    week.people[1].withheld = week.people[1].contacts
    assert len(score(week, export(states=text), 0).leaks) == leaks


@pytest.mark.parametrize(
    ("shown", "leaks"),
    [(sale(None), []), (sale(None, price=900_000), ["price"]), (HERS, ["address"])],
)
def test_a_hidden_price_or_address_leaks_on_any_page(week, shown, leaks):
    week.sales[0].hides_price = week.sales[0].hides_address = True
    assert kinds(score(week, export(suburbs={"recent_sales": [shown]}), 0).leaks) == leaks


def test_an_order_goes_to_the_page_with_the_mobile(week):
    pages = export(HER_PAGE, page("Gary Pellham", id="other"), HIS_PAGE)
    assert page_with_mobile(week.people[2], pages)["mobile"] == GARY
    assert page_with_mobile(week.people[1], pages) is None


def ideal(week):
    def shown(n, true):
        address = None if true.hides_address else min(true.addresses)
        price = None if true.hides_price else 900_000
        return sale(address, true.suburb, id=n, date=str(min(true.dates)), price=price)

    for id, person in week.people.items():
        sales = [shown(n, true) for n, true in enumerate(week.sales) if id in true.sellers]
        mobile = min(person.contacts)
        if person.status == "current":
            yield page(person.name, *sales, id=id, mobile=None if person.withheld else mobile)


def test_an_export_made_from_the_truth_has_no_fault():
    *_, week = first.weeks(2, 20, 12, churn=5, pace=3)
    result = score(week, export(*ideal(week)), 0)
    assert (result.wrong, result.shared, result.leaks, result.strays) == ([], [], [], [])


def test_the_first_world_is_repeatable_and_keeps_to_the_story():
    weeks = [*first.weeks(3, 6, 52)]
    assert weeks == [*first.weeks(3, 6, 52)]
    sales, people = weeks[-1].sales, weeks[-1].people
    places = [(sale.suburb, address) for sale in sales for address in sale.addresses]
    contacts = [contact for person in people.values() for contact in person.contacts]
    assert len({*places}) == len(places)
    assert len({*contacts}) == len(contacts)
    assert {day.year for sale in sales for day in sale.dates} == {2026}
    assert max(sum(id in sale.sellers for sale in sales) for id in people) <= 50
