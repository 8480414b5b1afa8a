"""A stand-in for a portal that only a browser can use. It is invented: none has been captured."""

import secrets
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

from ari_sandbox.portals.county import Permit
from ari_sandbox.portals.portal import Portal, Sessions, html
from ari_sandbox.replies import Json, json_reply

PAGE = """<title>Permits</title><img src="/app/logo.png"><script src="/app/main.js"></script>"""
SCRIPT = """
(async () => {
  if (!sessionStorage.started) {
    const reply = await fetch("/app/Session", {method: "POST"});
    if (!reply.ok) { location.hash = "#/login"; return; }
    sessionStorage.started = "yes";
  }
  const parcel = location.pathname.match(/parcel.(\\d+)/);
  const token = document.cookie.match(/XSRF=(\\w+)/)[1];
  if (parcel) await fetch("/app/GetPermits", {
    method: "POST", headers: {"X-XSRF": token}, body: JSON.stringify({pcn: parcel[1]}),
  });
})();
"""


@dataclass(kw_only=True, eq=False)
class BrowserPortal(Portal):
    """`sessions_started` counts visitors. Without `welcomes`, its script goes to `#/login`."""

    welcomes: bool = True
    sessions_started: int = field(default=0, init=False)
    _tokens: Sessions[str] = field(default_factory=lambda: Sessions("Guest"), init=False)

    @property
    def catalog_entry(self) -> dict[str, Any]:
        fields = {"number": "permitNo", "status": "state", "opened": "applied", "owner": "party"}
        fields["description"] = "work"
        options = {"parcel_page": "parcel/{parcel}", "data_call": "GetPermits", "fields": fields}
        return {"vendor": "browser", "base_url": f"{self.url}/app", "options": options}

    def pages(self) -> list[web.RouteDef]:
        return [
            web.get("/app/home", self._page),
            web.get("/app/parcel/{parcel}", self._page),
            web.get("/app/main.js", self._script),
            web.post("/app/Session", self._session),
            web.post("/app/GetPermits", self._permits),
        ]

    async def _page(self, request: web.Request) -> web.Response:
        return html(PAGE)

    async def _script(self, request: web.Request) -> web.Response:
        return web.Response(text=SCRIPT, content_type="text/javascript")

    async def _session(self, request: web.Request) -> web.Response:
        if not self.welcomes:
            raise web.HTTPBadRequest
        reply, token = json_reply({}), secrets.token_hex(8)
        reply.set_cookie("XSRF", token)
        self._tokens.start(token, reply)
        self.sessions_started += 1
        return reply

    async def _permits(self, request: web.Request) -> web.Response:
        if request.headers.get("X-XSRF", "") != self._tokens.of(request):
            raise web.HTTPUnauthorized
        permits = self.county.by_parcel((await request.json())["pcn"])
        return json_reply(list(map(_row, permits)))


def _row(permit: Permit) -> Json:
    return {
        "permitNo": permit.number,
        "state": permit.status,
        "applied": permit.opened,
        "work": permit.description,
        "party": permit.owner,
        "reach": {"voice": permit.owner_phone, "inbox": permit.owner_email},
        "title": f"{permit.owner} RESIDENCE",
        "builder": {"firm": permit.contractor, "licence": permit.license},
    }
