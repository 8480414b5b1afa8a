"""A stand-in for a Socrata dataset."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from aiohttp import web

from ari_sandbox.portals.county import Permit
from ari_sandbox.portals.layer import LayerPortal
from ari_sandbox.replies import Json, json_reply
from ari_sandbox.standin import Admission

DATASET = "b1ld-p3rm"
DEFAULT_LIMIT, LARGEST_LIMIT = 1_000, 50_000


@dataclass(kw_only=True, eq=False)
class SocrataPortal(LayerPortal):
    """Its columns are mostly BLDS's, with the address in parts. `app_tokens` are those it has seen.

    Without `$order` its rows come in no order. Numbers are text, and a null's key is left out.
    With a `valid_token`, it refuses any other, but still serves those who send none.
    """

    columns: ClassVar[dict[str, str]] = {
        "permitnum": "text", "permittypedesc": "text", "statuscurrent": "text",
        "applieddate": "calendar_date", "issueddate": "calendar_date", "street_number": "number",
        "street_name": "text", "originalcity": "text", "pin": "text", "description": "text",
        "estprojectcost": "number", "contractorcompanyname": "text", "contractorlicnum": "text",
        "contractorfullname": "text", "contractorphone": "text", "contractoremail": "text",
        "contact_1_type": "text", "contact_1_name": "text", "applicant_name": "text",
        "owner_phone": "text", "owner_email": "text", "notes": "text", "link": "url",
    }  # fmt: skip
    indexed = ("permitnum", "applieddate")

    valid_token: str | None = None
    app_tokens: set[str | None] = field(default_factory=set, init=False)

    @property
    def catalog_entry(self) -> dict[str, Any]:
        return {"vendor": "socrata", "base_url": f"{self.url}/resource/{DATASET}"}

    def pages(self) -> list[web.RouteDef]:
        return [
            web.get(f"/api/views/{DATASET}.json", self._describe),
            web.get(f"/resource/{DATASET}.json", self._query),
        ]

    def admit(self, request: web.Request) -> Admission:
        if self.valid_token and request.headers.get("X-App-Token") not in (None, self.valid_token):
            said = {"code": "permission_denied", "message": "Invalid app_token specified"}
            return Admission(json_reply(said | {"error": True}, 403))
        return super().admit(request)

    def row(self, permit: Permit) -> Json:
        house, _, street = permit.address.partition(" ")
        return {
            "permitnum": permit.number,
            "permittypedesc": permit.type,
            "statuscurrent": permit.status or None,
            "applieddate": f"{permit.opened}T{permit.serial % 2 * 23:02}:00:00.000",
            "issueddate": permit.issued and f"{permit.issued}T00:00:00.000",
            "street_number": int(house) if house.isdecimal() else None,
            "street_name": street,
            "originalcity": self.county.city,
            "pin": permit.parcel,
            "description": permit.description,
            "estprojectcost": permit.valuation,
            "contractorcompanyname": permit.contractor,
            "contractorlicnum": permit.license,
            "contractorfullname": permit.owner,
            "contractorphone": permit.owner_phone,
            "contractoremail": permit.owner_email,
            "contact_1_type": "OWNER",
            "contact_1_name": permit.owner,
            "applicant_name": permit.owner,
            "owner_phone": permit.owner_phone,
            "owner_email": permit.owner_email,
            "notes": self.remarks(permit),
            "link": f"https://permits.example.org/records/{permit.number}",
        }

    async def _describe(self, request: web.Request) -> web.Response:
        columns = [
            {"name": name.replace("_", " ").title(), "fieldName": name, "dataTypeName": type}
            for name, type in self.columns.items()
        ]
        return json_reply({"id": DATASET, "name": "Building Permits", "columns": columns})

    async def _query(self, request: web.Request) -> web.Response:
        self.app_tokens.add(request.headers.get("X-App-Token"))
        try:
            return json_reply([self._written(row) for row in self._rows(request.query)])
        except (sqlite3.Error, ValueError) as error:
            return json_reply({"errorCode": "query.soql.malformed", "message": str(error)}, 400)

    def _rows(self, asked: Mapping[str, str]) -> list[Json]:
        limit = min(int(asked.get("$limit", DEFAULT_LIMIT)), LARGEST_LIMIT)
        order = asked.get("$order", "random()").replace(":id", "row_id")
        return self.select(
            asked.get("$select", ", ".join(self.columns)),
            asked.get("$where", "true"),
            f"order by {order} limit {limit} offset {int(asked.get('$offset', 0))}",
        )

    def _written(self, row: Json) -> Json:
        return {
            name: {"url": value} if self.columns.get(name) == "url" else str(value)
            for name, value in row.items()
            if value is not None
        }
