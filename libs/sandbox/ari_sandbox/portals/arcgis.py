"""A stand-in for an ArcGIS feature layer."""

import re
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Any, ClassVar, Literal
from zoneinfo import ZoneInfo

from aiohttp import web

from ari_sandbox.portals.county import WORKS, Permit
from ari_sandbox.portals.layer import LayerPortal
from ari_sandbox.portals.portal import posted
from ari_sandbox.replies import Json, json_reply

LAYER = "/arcgis/rest/services/Permits/FeatureServer/0"
LONGEST_URL = 2_048
LOCAL = ZoneInfo("America/New_York")

_STANDARD = timezone(timedelta(hours=-5))
_EASTERN = {"timeZone": "Eastern Standard Time", "respectsDaylightSaving": True}
# For each way of keeping dates: what the layer declares, and the zone in which it reads a literal.
_DATES: dict[str, tuple[Json, tzinfo | None]] = {
    "utc": ({}, UTC),
    "local": ({"dateFieldsTimeReference": _EASTERN}, LOCAL),
    "standard": (
        {"dateFieldsTimeReference": _EASTERN | {"respectsDaylightSaving": False}},
        _STANDARD,
    ),
    "unknown": ({"datesInUnknownTimezone": True}, UTC),
    "offset": ({}, None),
    "tracked": (
        {
            "dateFieldsTimeReference": _EASTERN,
            "editFieldsInfo": {
                "creationDateField": "ApplicationDate",
                "dateFieldsTimeReference": {"timeZone": "UTC", "respectsDaylightSaving": False},
            },
        },
        UTC,
    ),
}
_CODES = {work: work[:4].upper() for work in WORKS}
_ALIASES = {"PERM_NO": "Permit Number", "SITE_ADDRE": "Site Address"}
_WORDS = re.compile(r"(TIMESTAMP |DATE )?('(?:[^']|'')*')|\bOBJECTID\b")


@dataclass(kw_only=True, eq=False)
class ArcGISPortal(LayerPortal):
    """Types are coded, parcels are padded, and `JOB_AMT` needs a mapping.

    A permit is opened at midnight in UTC, at local midnight or late in the local evening.
    Without `pagination` it is an old server. `short_pages` is the most rows that a reply really
    has, whatever the layer declares.

    `dates` is how `ApplicationDate` is kept: in UTC, in the local zone, in its standard time all
    year, as clock times of an unknown zone, with an offset each, or by editor tracking.
    """

    columns: ClassVar[dict[str, str]] = {
        "PERM_NO": "String", "PermitType": "String", "STATUS": "String",
        "ApplicationDate": "Date", "IssueDate": "DateOnly", "SITE_ADDRE": "String",
        "CITY": "String", "FolioNumber": "String", "WorkDescription": "String",
        "JOB_AMT": "Double", "ContractorName": "String", "ContractorNumber": "String",
        "ContractorPhone": "String", "OwnerName": "String", "OwnerPhone": "String",
        "OwnerEmail": "String", "APPLICANT_FULL_NAME": "String", "COMMENTS": "String",
    }  # fmt: skip
    indexed = ("PERM_NO", "ApplicationDate")

    max_record_count: int = 1_000
    pagination: bool = True
    short_pages: int | None = None
    dates: Literal["utc", "local", "standard", "unknown", "offset", "tracked"] = "utc"

    @property
    def catalog_entry(self) -> dict[str, Any]:
        options = {"fields": {"valuation": "JOB_AMT"}}
        return {"vendor": "arcgis", "base_url": self.url + LAYER, "options": options}

    def pages(self) -> list[web.RouteDef]:
        return [
            web.get(LAYER, self._describe),
            web.get(f"{LAYER}/query", self._query),
            web.post(f"{LAYER}/query", self._query),
        ]

    def row(self, permit: Permit) -> Json:
        return {
            "PERM_NO": permit.number,
            "PermitType": _CODES.get(permit.type, permit.type),
            "STATUS": permit.status or None,
            "ApplicationDate": self._instant(permit.opened, permit.serial),
            "IssueDate": permit.issued and str(permit.issued),
            "SITE_ADDRE": permit.address.replace(" ", "  ", 1),
            "CITY": self.county.city,
            "FolioNumber": f" {permit.parcel}",
            "WorkDescription": permit.description,
            "JOB_AMT": float(permit.valuation),
            "ContractorName": permit.contractor,
            "ContractorNumber": permit.license,
            "ContractorPhone": permit.owner_phone,
            "OwnerName": permit.owner,
            "OwnerPhone": permit.owner_phone,
            "OwnerEmail": permit.owner_email,
            "APPLICANT_FULL_NAME": permit.owner,
            "COMMENTS": self.remarks(permit),
        }

    def _instant(self, day: date, serial: int) -> int:
        clock = {"standard": _STANDARD, "unknown": UTC}.get(self.dates, LOCAL)
        times = [time(0, tzinfo=clock), time(23, 30, tzinfo=clock), time(0, tzinfo=UTC)]
        return round(datetime.combine(day, times[serial % len(times)]).timestamp() * 1000)

    def _fields(self) -> list[Json]:
        codes = [{"name": name, "code": code} for name, code in _CODES.items()]
        domains = {"PermitType": {"type": "codedValue", "name": "Works", "codedValues": codes}}
        offsets = {"ApplicationDate": "TimestampOffset"} if self.dates == "offset" else {}
        return [
            {
                "name": name,
                "type": f"esriFieldType{type}",
                "alias": _ALIASES.get(name, name),
                "domain": domains.get(name),
            }
            for name, type in ({"OBJECTID": "OID"} | self.columns | offsets).items()
        ]

    async def _describe(self, request: web.Request) -> web.Response:
        about: Json = {"currentVersion": 10.05, "name": "Permits", "fields": self._fields()}
        if self.pagination:
            about |= {
                "currentVersion": 11.3,
                "maxRecordCount": self.max_record_count,
                "advancedQueryCapabilities": {"supportsPagination": True, "supportsOrderBy": True},
            }
        return json_reply(about | _DATES[self.dates][0])

    async def _query(self, request: web.Request) -> web.Response:
        if len(str(request.url)) > LONGEST_URL:
            raise web.HTTPNotFound
        asked = {**request.query, **await posted(request)}
        if not self.pagination and asked.keys() & {"resultOffset", "resultRecordCount"}:
            return _error("Pagination is not supported.")
        if self.dates == "unknown" and asked.get("timeReferenceUnknownClient") != "true":
            return _error("The client must be able to work with dates in an unknown time zone.")
        try:
            return json_reply(self._answer(asked))
        except (sqlite3.Error, ValueError, KeyError):
            return _error("Unable to complete operation.")

    def _answer(self, asked: Mapping[str, str]) -> Json:
        where = self._sql(asked["where"])
        if asked.get("returnCountOnly") == "true":
            return self.select("count(*) as count", where)[0]
        if asked.get("returnIdsOnly") == "true":
            ids = [row["row_id"] for row in self.select("row_id", where, "order by row_id desc")]
            return {"objectIdFieldName": "OBJECTID", "objectIds": ids or None}
        size = int(asked.get("resultRecordCount", self.max_record_count))
        size = min(size, self.max_record_count, self.short_pages or size)
        order = self._sql(asked.get("orderByFields", "OBJECTID desc"))
        rows = self.select(
            f"row_id as OBJECTID, {', '.join(self.columns)}",
            where,
            f"order by {order} limit {size + 1} offset {int(asked.get('resultOffset', 0))}",
        )
        reply: Json = {"features": [{"attributes": self._written(row)} for row in rows[:size]]}
        if len(rows) > size and self.pagination:
            reply["exceededTransferLimit"] = True
        return reply | {"fields": self._fields()} if rows else reply

    def _written(self, row: Json) -> Json:
        if self.dates != "offset" or (milliseconds := row["ApplicationDate"]) is None:
            return row
        instant = datetime.fromtimestamp(milliseconds / 1000, UTC)
        shown = instant if instant.time() == time() else instant.astimezone(LOCAL)
        return row | {"ApplicationDate": shown.isoformat(timespec="milliseconds")}

    def _sql(self, text: str) -> str:
        def translated(word: re.Match[str]) -> str:
            if word[1] != "TIMESTAMP ":
                return word[2] or "row_id"
            instant, zone = datetime.fromisoformat(word[2].strip("'")), _DATES[self.dates][1]
            if bool(zone) == bool(instant.tzinfo):
                raise ValueError("a literal has an offset if and only if its column does")
            return f"{instant.replace(tzinfo=zone or instant.tzinfo).timestamp():.0f}000"

        return _WORDS.sub(translated, text)


def _error(message: str) -> web.Response:
    return json_reply({"error": {"code": 400, "message": message, "details": []}})
