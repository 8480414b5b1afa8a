"""A stand-in for an ArcGIS feature layer."""

import re
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

from aiohttp import web

from ari_sandbox.portals.county import WORKS, Permit
from ari_sandbox.portals.layer import LayerPortal
from ari_sandbox.portals.portal import posted
from ari_sandbox.replies import Json, json_reply

LAYER = "/arcgis/rest/services/Permits/FeatureServer/0"
LONGEST_URL = 2_048
LOCAL = ZoneInfo("America/New_York")

_CODES = {work: work[:4].upper() for work in WORKS}
_ALIASES = {"PERM_NO": "Permit Number", "SITE_ADDRE": "Site Address"}
_WORDS = re.compile(r"(TIMESTAMP |DATE )?('(?:[^']|'')*')|\bOBJECTID\b")


@dataclass(kw_only=True, eq=False)
class ArcGISPortal(LayerPortal):
    """Types are coded, parcels are padded, and `JOB_AMT` needs a mapping.

    A permit is opened at midnight in UTC, at local midnight or late in the local evening.
    Without `pagination` it is an old server. `short_pages` is the most rows that a reply really
    has, whatever the layer declares. With `time_zone`, literals are read in the local zone.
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
    time_zone: bool = False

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
        times = [time(0, tzinfo=LOCAL), time(22, 30, tzinfo=LOCAL), time(0, tzinfo=UTC)]
        return round(datetime.combine(day, times[serial % len(times)]).timestamp() * 1000)

    def _fields(self) -> list[Json]:
        codes = [{"name": name, "code": code} for name, code in _CODES.items()]
        domains = {"PermitType": {"type": "codedValue", "name": "Works", "codedValues": codes}}
        return [
            {
                "name": name,
                "type": f"esriFieldType{type}",
                "alias": _ALIASES.get(name, name),
                "domain": domains.get(name),
            }
            for name, type in ({"OBJECTID": "OID"} | self.columns).items()
        ]

    async def _describe(self, request: web.Request) -> web.Response:
        about: Json = {"currentVersion": 10.05, "name": "Permits", "fields": self._fields()}
        if self.pagination:
            about |= {
                "currentVersion": 11.3,
                "maxRecordCount": self.max_record_count,
                "advancedQueryCapabilities": {"supportsPagination": True, "supportsOrderBy": True},
            }
        if self.time_zone:
            zone = {"timeZone": "Eastern Standard Time", "respectsDaylightSaving": True}
            about["dateFieldsTimeReference"] = zone
        return json_reply(about)

    async def _query(self, request: web.Request) -> web.Response:
        if len(str(request.url)) > LONGEST_URL:
            raise web.HTTPNotFound
        asked = {**request.query, **await posted(request)}
        if not self.pagination and asked.keys() & {"resultOffset", "resultRecordCount"}:
            return _error("Pagination is not supported.")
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
        reply: Json = {"features": [{"attributes": row} for row in rows[:size]]}
        if len(rows) > size and self.pagination:
            reply["exceededTransferLimit"] = True
        return reply | {"fields": self._fields()} if rows else reply

    def _sql(self, text: str) -> str:
        def translated(word: re.Match[str]) -> str:
            if word[1] != "TIMESTAMP ":
                return word[2] or "row_id"
            instant = datetime.fromisoformat(word[2].strip("'"))
            return f"{instant.replace(tzinfo=LOCAL if self.time_zone else UTC).timestamp():.0f}000"

        return _WORDS.sub(translated, text)


def _error(message: str) -> web.Response:
    return json_reply({"error": {"code": 400, "message": message, "details": []}})
