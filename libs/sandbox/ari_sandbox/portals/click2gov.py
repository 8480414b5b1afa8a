"""A stand-in for Click2Gov."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from itertools import accumulate, pairwise
from typing import Any

from aiohttp import web

from ari_sandbox.portals.county import Permit
from ari_sandbox.portals.portal import Portal, Sessions, html, posted

ERROR = (
    "<html><head><title>Error Occurred</title></head>"
    "<body>Something went wrong. Your support ID is: 1234</body></html>"
)
COLUMNS = (
    "Application Number",
    "Address",
    "Parcel",
    "Contractor/Other Name",
    "Application Type",
    "Application Status",
)


@dataclass(kw_only=True, eq=False)
class Click2GovPortal(Portal):
    """`segments` are the widths of the parcel form's boxes, which add up to 12."""

    segments: tuple[int, ...] = (6, 2, 3, 1)
    _tokens: Sessions[str] = field(default_factory=lambda: Sessions("JSESSIONID"), init=False)

    @property
    def catalog_entry(self) -> dict[str, Any]:
        return {"vendor": "click2gov", "base_url": f"{self.url}/Click2GovBP"}

    def pages(self) -> list[web.RouteDef]:
        path = "/Click2GovBP/selectpermit.html"
        return [web.get(path, self._start), web.post(path, self._search)]

    async def _start(self, request: web.Request) -> web.Response:
        if request.query.get("initialSearchView") != "true":
            return html(ERROR)
        token = "-".join(secrets.token_hex(2).upper() for _ in range(8))
        reply = self._forms(token)
        self._tokens.start(token, reply)
        return reply

    async def _search(self, request: web.Request) -> web.Response:
        form, token = await posted(request), self._tokens.of(request)
        if not token or form.get("OWASP_CSRFTOKEN") != token:
            return html(ERROR)
        kind = form.get("searchType")
        if kind == "0" and form.get("validatePermitView") == "true" and "finish" in form:
            return self._by_number(form, token)
        if form.get("searchResultsView") != "true" or "target1" not in form:
            return html(ERROR)
        if kind == "2":
            parts = [form.get(name, "") for name in self._boxes]
            fits = tuple(map(len, parts)) == self.segments
            found = self.county.serials_on("".join(parts)) if fits else []
        else:
            house, street = form.get("parcel.streetNumber", ""), form.get("parcel.streetName", "")
            found = self.county.serials_at(house, street)
        if not found:
            return self._forms(token, "No results returned")
        return self._list(map(self.county.permit, found), token)

    def _by_number(self, form: dict[str, str], token: str) -> web.Response:
        number = f"{form.get('permit.appYear')}-{form.get('permit.appNumber', ''):0>8}"
        if not (permit := self.county.by_number(number)):
            return self._forms(token, "No matching application found")
        if number in self.broken:
            return html(ERROR)
        values = {
            "Parcel ID": permit.parcel,
            "Address": permit.address,
            "Application Date": f"{permit.opened:%m/%d/%y}",
            "Owner": permit.owner,
            "Application #": f"{number[:2]} - {int(number[3:])}",
            "Application Type": permit.type,
            "Valuation": f"${permit.valuation:,}",
            "Square Footage": "000001200",
            "Tenant Name": f"{permit.owner} {permit.owner_phone} {permit.owner_email}",
            "Tenant Unit Number": "",
            "Application Status": permit.status,
            "General Contractor": permit.contractor[:30],
        }
        rows = (
            f'<label><span style="display:none;">*</span> <span>{label}:</span></label> '
            f'<div><p class="form-control-static">{escape(value)}</p></div>'
            for label, value in values.items()
        )
        return self._page("Status Detail", "".join(rows))

    @property
    def _boxes(self) -> dict[str, int]:
        return {f"parcel.parcelNumber{n}": width for n, width in enumerate(self.segments, 1)}

    def _forms(self, token: str, alert: str = "") -> web.Response:
        address = ("streetNumber", "streetDirection", "streetName", "streetSuffix")
        panels = (
            ("validatePermitView", {"permit.appYear": 2, "permit.appNumber": 8}),
            ("searchResultsView", {f"parcel.{name}": 25 for name in address}),
            ("searchResultsView", self._boxes),
        )
        forms = (
            f'<div id="is{kind}"><form action="selectpermit.html" method="post">'
            f'<input type="hidden" name="{view}" value="true" />'
            f'<input type="hidden" name="searchType" value="{kind}" />'
            + "".join(f'<input type="text" maxlength="{w}" name="{n}" />' for n, w in boxes.items())
            + f"<INPUT type=hidden name=OWASP_CSRFTOKEN value={token}></form></div>"
            for kind, (view, boxes) in enumerate(panels)
        )
        notice = f'<div class="alert alert-danger"><p>{alert}</p></div>' if alert else ""
        return self._page("Search for Permits", notice + "".join(forms))

    def _list(self, permits: Iterable[Permit], token: str) -> web.Response:
        cuts = list(pairwise(accumulate(self.segments, initial=0)))
        rows = (
            f'<tr><td><a href="selectpermit.html?OWASP_CSRFTOKEN={token}&permit.appYearAndNumber='
            f'{p.number}&amp;validatePermitView=true">{p.number}</a></td><td>{p.address}</td>'
            f"<td>{'-'.join(p.parcel[start:end] for start, end in cuts)}</td>"
            f"<td>{escape(name)}</td><td>{escape(p.type)}</td><td>{escape(p.status)}</td></tr>"
            for p in permits
            for name in (p.owner, p.contractor)
        )
        head = "".join(f"<th>{column}</th>" for column in COLUMNS)
        table = f'<table class="jTable"><thead><tr>{head}</tr></thead>{"".join(rows)}</table>'
        return self._page("Permit Search Results", table)

    def _page(self, title: str, content: str) -> web.Response:
        return html(f"<title>{self.county.city} Permits - {title}</title><h1>{title}</h1>{content}")
