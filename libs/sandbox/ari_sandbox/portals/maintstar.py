"""A stand-in for MaintStar."""

from dataclasses import dataclass
from typing import Any

from aiohttp import web

from ari_sandbox.portals.county import Permit
from ari_sandbox.portals.portal import Portal
from ari_sandbox.replies import Json, json_reply


@dataclass(kw_only=True, eq=False)
class MaintStarPortal(Portal):
    """A search for less than a whole number reads every permit, so keep the county small.

    Without `anonymous_search` it finds nothing, and only the portal's settings say why. With
    `confidential` it withholds descriptions. No known row has a field for a person.
    """

    tenant: str = "sandbox"
    anonymous_search: bool = True
    confidential: bool = False

    @property
    def catalog_entry(self) -> dict[str, Any]:
        return {"vendor": "maintstar", "base_url": f"{self.url}/{self.tenant}"}

    def pages(self) -> list[web.RouteDef]:
        return [
            web.get(f"/{self.tenant}/api/Public/Record/Search", self._search),
            web.get(f"/{self.tenant}/mvc/Public/Configuration/portal", self._settings),
        ]

    async def _settings(self, request: web.Request) -> web.Response:
        search = {"disableAnonymousSearch": not self.anonymous_search}
        return json_reply({"portalDisabled": False, "search": search})

    async def _search(self, request: web.Request) -> web.Response:
        skip, take = (request.query.get(name, "") for name in ("skip", "take"))
        if not (skip.isdecimal() and take.isdecimal()):
            raise web.HTTPBadRequest
        found = self._matching(request.query.get("query", "").upper())[int(skip) :]
        rows = [self._row(permit) for permit in found[: int(take)]]
        return json_reply({"data": rows, "total": -1, "showMoreMode": len(found) > len(rows)})

    def _matching(self, text: str) -> list[Permit]:
        if not (text and self.anonymous_search):
            return []
        if permit := self.county.by_number(text):
            return [permit]
        return [p for p in self.county.all_permits() if text in p.number or text in p.address]

    def _row(self, permit: Permit) -> Json:
        return {
            "id": permit.serial + 1,
            "number": permit.number,
            "type": permit.type,
            "status": permit.status,
            "createdDate": f"{permit.opened}T09:15:00Z",
            "dateVal": f"{permit.issued or permit.opened}T00:00:00Z",
            "datePrefix": "Issued on" if permit.issued else "Applied on",
            "address": f"{permit.address}, {self.county.city}, FL 33000",
            "description": "(Confidential)" if self.confidential else permit.description,
            "lat": None,
        }
