from datetime import date

import pytest

from ari_common.model.permits.records import Permit
from ari_common.model.permits.state import PermitState
from ari_common.model.permits.vocabulary import is_open, normal_status, normal_type, work_tags

STATUSES = {
    "Application Accepted": "Submitted|Application Complete|Incomplete|Approved|Pending|Unissued"
    "|Intake Complete|Screening Completed|To Be Issued|Awaiting Customer Response",
    "Fees/Payment": "Fees Due|Ready to Issue|Awaiting Payment",
    "In Review": "Plan Review|Final Review|Corrections Required|Review Complete"
    "|plancheck|Out to Applicant|Scheduled for Hearing|Not Approved|Pending Final Review"
    "|Review Closed|Final Review Closed|Technical Review|Routed for Review",
    "Permit Issued": "Issued|PERMIT PRINTED|Re-Issued|Issued - Revision Pending|ACTIVE (ISSUED)"
    "|Issued and Paid|Issued (Revised)",
    "Inspection Phase": "Ready for Final|Final Inspection|Temporary CO Issued|CofO in Progress"
    "|Issued - Inspections Pending",
    "Permit Finaled": "FINALED|Final|Closed - Complete|Signed off|Final Inspection Passed"
    "|Closed - Review Complete|CofC Issued|Approved Final|INACTIVE (FINALED)|Job Complete"
    "|Project Complete",
    "Permit Finaled with Conditions": "Finaled with conditions",
    "Occupancy": "CO Issued|C.O. Issued|Certificate of Occupancy",
    "Appeal": "Denied - Under Appeal",
    "Permit Cancelled": "Void|Closed - Expired|Withdrawn|Superseded|Dismissed|Review Expired"
    "|Closed - Incomplete|Closed without Final|Denied Final|Issued - Expired"
    "|Expired - No Inspections|Void - Created in Error|Void (Wrong Type)|Plan Review Expired"
    "|Denied but Closed",
    None: "Stop Work|On Hold|Active|Extension Denied|Cancellation Requested|Not Finaled|Template"
    "|Temporary Hold|No CO|Pending Closure|INACTIVE (ALL INSPECTIONS COMPLETED)"
    "|No Inspection Required|Never Issued|Issued in Error|Issued - Suspended|Not Expired"
    "|Expired - Reinstated|About to Be Expired|Review Waived|Appeal Withdrawn|Payment Refunded"
    "|Final Notice|Failed Final|Closed - Reopened|Occupancy Refused|Not Submitted|Temporary"
    "|Void Pending|Revision Denied|Inactive - Pending|Zoning Complete|Final Required"
    "|CO Required|Scheduled for Final|Plans Rejected|Rejected - Resubmit|Final - Failed",
}


@pytest.mark.parametrize(("normal", "wordings"), STATUSES.items())
def test_each_wording_has_its_normal_status(normal, wordings):
    ended = normal in ("Occupancy", "Permit Cancelled") or "Finaled" in str(normal)
    for status in filter(None, [normal, *wordings.split("|")]):
        assert (status, normal_status(status), is_open(status)) == (status, normal, not ended)


def test_a_permit_closed_for_some_reason_has_ended_but_may_not_be_finished():
    assert (normal_status("Closed - Wrong Type"), is_open("Closed - Wrong Type")) == (None, False)


@pytest.mark.parametrize(
    ("type", "normal"),
    [
        ("Building/Residential/Re-Roof/NA", "Roof"),
        ("Residential Solar Roof Mount", "Electrical"),
        ("PERMIT - WRECKING/DEMOLITION", "Demolition"),
        ("Pool/Spa", "Pool/Spa"),
        ("BLDG", "Building"),
        ("Electrical Permit; Plumbing Permit", "Building"),
        ("Electrical - New Construction", "Electrical"),
        ("Pool Plumbing", "Plumbing"),
        ("Gas Station Canopy", None),
        ("Special Event", None),
        ("Building Code Violation", None),
        ("Solar - Roof", "Electrical"),
        ("Electric Water Heater", "Plumbing"),
        ("Pool Fence", "Fence"),
        ("New Single Family", "Building"),
    ],
)
def test_types(type, normal):
    assert normal_type(type) == normal


@pytest.mark.parametrize(
    ("description", "tags"),
    [
        ("Tear off and RE-ROOF, 24 sq shingles", "roofing"),
        ("Roof-mounted PV array", "solar"),
        ("Install solar panels on existing roof", "solar"),
        ("Replace rooftop unit", "hvac"),
        ("Heat pump water heater", "water-heater"),
        ("In-ground pool. Fence under separate permit", "pool"),
        ("Demolish shed, no electrical or plumbing", "demolition"),
        ("Carpool shelter beside the day spa", ""),
        ("New two story single family dwelling, 3 bath", "new-construction"),
        ("New 2,400 sq ft custom home", "new-construction"),
        ("Install new water heater for home", "water-heater"),
        ("New deck behind residence", "deck"),
        ("PV system on comp shingle roof", "solar"),
        ("Bldg No 4 reroof", "roofing"),
        ("Fence around existing pool", "fence"),
        ("Addition/Alteration. Divide one room into two", ""),
    ],
)
def test_tags_name_the_work_and_not_what_is_merely_mentioned(description, tags):
    assert work_tags(None, description) == tags.split()


def listed(**parts):
    hit = Permit(number="1", **parts)
    state = PermitState(id="p/1", county="heron", portal="p", number="1", listed=hit)
    state.list_again(hit, 1)
    return state


def test_a_publishers_own_mapping_wins():
    state = listed(type="X9", mapped_type="Fence", status="Z", mapped_status="Permit Finaled")
    assert (state.normal_type, state.normal_status, state.tags, state.is_open) == (
        *("Fence", "Permit Finaled"),
        *(["fence"], False),
    )


def test_a_date_centuries_away_is_not_believed():
    state = listed(opened=date(1900, 1, 1), issued=date(2610, 3, 4), expires=date(2031, 1, 1))
    assert (state.opened, state.issued, state.expires) == (None, None, date(2031, 1, 1))
