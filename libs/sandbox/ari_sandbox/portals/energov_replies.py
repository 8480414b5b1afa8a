"""EnerGov's JSON. All happens in the evening, when the day in UTC is already the next."""

from datetime import UTC, date, datetime, time, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from ari_sandbox.portals.county import Permit
from ari_sandbox.replies import Json

ZONE = "America/New_York"
EVENING = time(21, 30)

_PAGING = {"PageNumber": 0, "PageSize": 0, "SortBy": None, "SortAscending": False}
CRITERIA: Json = _PAGING | {
    "SearchMainAddress": False,
    **dict.fromkeys(("PermitNumber", "PermitTypeId", "PermitStatusId", "Address", "ParcelNumber")),
    **dict.fromkeys(("ApplyDateFrom", "ApplyDateTo", "IssueDateFrom", "IssueDateTo", "ContactId")),
}
TEMPLATE: Json = _PAGING | {
    "Keyword": "",
    "ExactMatch": False,
    "SearchModule": 1,
    "FilterModule": 0,
    "PermitCriteria": CRITERIA,
    "PlanCriteria": _PAGING,
    "InspectionCriteria": _PAGING,
    "PermitSortList": [{"Key": "PermitNumber.keyword", "Value": "Permit Number"}],
}


def success(result: object) -> Json:
    return {"Result": result, "Success": True, "ErrorMessage": "", "StatusCode": 200}


def failure(message: str = "Something went wrong. ErrorId: 1234", status: int = 200) -> Json:
    return {"Result": None, "Success": False, "ErrorMessage": message, "StatusCode": status}


def tenant(id: int, url: str) -> Json:
    return {"TenantID": id, "TenantName": f"{url} Prod", "TenantUrl": url, "Cultures": []}


def results(rows: list[Json], total: int, page_size: int) -> Json:
    counts = {"TotalPages": -(-total // page_size), "PermitsFound": 0, "TotalFound": total}
    return success({"EntityResults": rows, **counts})


def serial_in(case_id: str) -> int:
    return UUID(case_id).int - 1


def row(permit: Permit, city: str) -> Json:
    first, _, last = permit.owner.partition(" ")
    return {
        "CaseId": _case_id(permit),
        "CaseNumber": permit.number,
        "CaseType": permit.type,
        "CaseWorkclass": "Alteration",
        "CaseStatus": permit.status,
        "ProjectName": f"{permit.owner} RESIDENCE",
        **{name: _local(day) for name, day in _days(permit, "FinalDate").items()},
        "Address": _address(permit, city),
        "ModuleName": 2,
        "AddressDisplay": f"{permit.address} {city} FL 33000",
        "MainParcel": permit.parcel,
        "Description": permit.description,
        "HolderFirstName": first,
        "HolderLastName": last,
        "HolderCompanyName": permit.owner,
    }


def record(permit: Permit, city: str) -> Json:
    return {
        "PermitId": _case_id(permit),
        "PermitNumber": permit.number,
        "PermitType": permit.type,
        "WorkClassName": "Alteration",
        "PermitStatus": permit.status,
        "ProjectName": f"{permit.owner} RESIDENCE",
        **{name: _utc(day) for name, day in _days(permit, "FinalizeDate").items()},
        "MainAddress": f"{permit.address} \r\n{city}, FL 33000",
        "MainAddressInfo": _address(permit, city),
        "MainParcelNumber": permit.parcel,
        "Description": permit.description,
        "AssignedTo": "Gale, Robin",
        "AssignedToEmail": "robin.gale@example.org",
        "Value": permit.valuation,
        "ShowValue": True,
        "SquareFeet": 1200,
        "ShowSquareFeet": False,
    }


def contacts(permit: Permit) -> list[Json]:
    """People who register by themselves type their own name, or worse, as their business."""
    return [
        _contact("Applicant", permit.owner, permit.owner, permit.owner_email),
        _contact("Contractor", permit.contractor, "SAM TESTER"),
        _contact("Owner", "", permit.owner, permit.owner_phone),
    ]


def inspections(permit: Permit) -> list[Json]:
    return [
        {
            "InspectionNumber": f"INS-{permit.serial}-{place}",
            "InspectionType": inspection.type,
            "InspectionStatus": inspection.result,
            "ActualDate": f"{inspection.on}T15:00:00Z",
            "PrimaryInspector": "Gale, Robin",
        }
        for place, inspection in enumerate(permit.inspections, 1)
    ]


def _case_id(permit: Permit) -> str:
    return str(UUID(int=permit.serial + 1))


def _days(permit: Permit, final: str) -> dict[str, date | None]:
    """As at a real portal, a permit that is not finished has a final date too."""
    expires = permit.issued and permit.issued + timedelta(180)
    ended = permit.opened + timedelta(30)
    return {
        "ApplyDate": permit.opened,
        "IssueDate": permit.issued,
        "ExpireDate": expires,
        final: ended,
    }


def _local(day: date | None) -> str | None:
    return f"{day}T{EVENING}" if day else None


def _utc(day: date | None) -> str | None:
    instant = day and datetime.combine(day, EVENING, ZoneInfo(ZONE)).astimezone(UTC)
    return f"{instant:%Y-%m-%dT%H:%M:%SZ}" if instant else None


def _address(permit: Permit, city: str) -> Json:
    house, _, street = permit.address.partition(" ")
    attention = f"{permit.owner} {permit.owner_phone} {permit.owner_email}"
    return {"AddressLine1": house, "AddressLine2": street, "City": city, "ATTN": attention}


def _contact(role: str, business: str, person: str, title: str = "") -> Json:
    first, _, last = person.partition(" ")
    names = {"GlobalEntityName": business, "FirstName": first, "LastName": last}
    return {"ModuleId": 1, "ContactTypeName": role, **names, "Title": title}
