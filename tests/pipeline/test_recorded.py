"""Domain's own examples and recorded replies, read as ARI reads the live ones."""

import json
from datetime import UTC, date, datetime

import pytest

from ari_common.model.events.work import Call
from ari_sources.domain import bodies, verdicts
from ari_sources.domain.fields import Fields

pytestmark = pytest.mark.quick


@pytest.fixture
def recorded(outside_data):
    return lambda name: json.loads((outside_data / "domain" / f"{name}.json").read_bytes())


def test_the_locator_gives_the_suburbs_id_and_not_the_addresss(recorded):
    assert bodies.suburb_id(recorded("docs_address_locators")) == 36382


def test_an_agency_with_gaps_of_every_kind(recorded):
    agency = bodies.agency(recorded("docs_sandbox_agency"), 30943)

    office, [agent] = agency.profile, agency.agents
    assert (office.name, office.suburb, office.postcode) == ("Test Agency 8312", "Pyrmont", "2009")
    assert (office.hides_prices, office.phone, office.domain_profile_url) == (True, None, None)
    assert (agency.account_type, agent.id, agent.employer) == ("residential", 1472318, 30943)
    person = agent.profile
    assert (person.last_name, person.photo_url, person.mobile) == ("Robinson", None, None)


@pytest.mark.parametrize(
    ("name", "agencies"), [("search_rent_2022", ["25306"]), ("search_sale_2020", ["31049", "4478"])]
)
def test_listing_search_gives_each_advertiser(recorded, name, agencies):
    hits = bodies.listing_hits(recorded(name)).items

    assert [hit.advertiser.agency for hit in hits] == agencies
    assert all(hit.advertiser.profile.name and not hit.sold_on for hit in hits)


def test_a_project_without_the_package_pauses_the_budget(recorded):
    reply = verdicts.Reply(403, {}, json.dumps(recorded("error_403_no_package_2026")).encode())

    outcome = verdicts.failure(reply, Call(endpoint="/", verdict="ok"), datetime.now(UTC))

    assert (outcome.result, outcome.call.verdict) == ("blocked", "denied")


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("2026-01-31T13:00:00.063Z", date(2026, 2, 1)),
        ("2026-06-30T13:59:59Z", date(2026, 6, 30)),
        ("2026-06-30T14:00:00Z", date(2026, 7, 1)),
        ("2026-06-30T23:50:07.18", date(2026, 6, 30)),
        ("2026-06-30", date(2026, 6, 30)),
        ("2026-06-30 at noon", date(2026, 6, 30)),
        ("9999-12-31T23:59:59Z", date(9999, 12, 31)),
        ("soon", None),
    ],
)
def test_a_time_with_a_zone_gives_sydneys_date(written, day):
    assert Fields({"dateListed": written}).day("dateListed") == day
