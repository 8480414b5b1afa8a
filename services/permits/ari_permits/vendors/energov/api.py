"""EnerGov's anonymous JSON calls: where they go, the headers that they need, and their envelope."""

import re
from typing import Any, Generic, Self, TypeVar

import msgspec
from msgspec import Struct, field

from ari_common.errors import AriError
from ari_permits.portals.errors import Blocked, ErrorPage, Transient, UnknownPage
from ari_permits.portals.session import Session
from ari_permits.portals.trace import RawPage

Shape = TypeVar("Shape")

_ROOT = re.compile(
    r"(https?://[^/]+(?:/.*?)?/)(selfservice|civic-access-public)(?:/([^/]+))?/?", re.IGNORECASE
)
_NO_CONTENT = 204
_LOGIN_NEEDED = (401, 403, 412)


class Site(Struct, frozen=True):
    """`tenant` is the segment after the root, which a site of several cities needs."""

    root: str
    tenant: str

    @classmethod
    def at(cls, base_url: str) -> Self:
        if not (match := _ROOT.fullmatch(base_url)):
            raise AriError(
                "EnerGov's base_url must end in /selfservice, or in a tenant after that."
            )
        application = match[2] if match[2].casefold() == "selfservice" else "selfservice"
        return cls(match[1] + application, match[3] or "")

    @property
    def url(self) -> str:
        return f"{self.root}/{self.tenant}".rstrip("/")


class Reply(Struct, Generic[Shape], rename="pascal"):
    """The envelope of every call. Only a permit's sections have their counts out here."""

    success: bool
    result: Shape | None = None
    status_code: int | None = None
    error_message: str | None = None
    validation_error_message: str | None = None
    page_count: int | None = None
    total_found: int | None = None


class Tenant(Struct, frozen=True):
    id: int = field(name="TenantID")
    name: str = field(name="TenantName")
    url: str = field(name="TenantUrl")


def read_reply(raw: RawPage, shape: type[Shape]) -> Reply[Shape]:
    """A failure comes with HTTP 200, and often says 200 inside too."""
    try:
        reply: Reply[Shape] = msgspec.json.decode(raw.body, type=Reply[shape])  # type: ignore[valid-type]
    except (msgspec.DecodeError, RecursionError) as error:
        raise UnknownPage(f"the reply for {raw.name} is not EnerGov's: {error}") from None
    if reply.status_code in _LOGIN_NEEDED:
        raise Blocked("login", f"the portal wants a login for its {raw.name}")
    if not reply.success and reply.status_code != _NO_CONTENT:
        message = reply.error_message or reply.validation_error_message or "no reason given"
        raise ErrorPage(f"the portal reports a failure: {message[:200]}")
    return reply


def read_result(raw: RawPage, shape: type[Shape]) -> Shape:
    result = read_reply(raw, shape).result
    if result is None:
        raise UnknownPage(f"the reply for {raw.name} has no result")
    return result


def read_section(raw: RawPage, row: type[Shape]) -> Reply[list[Shape]]:
    """One page of contacts or inspections. Where there are none, it may have no list at all."""
    reply = read_reply(raw, list[row])  # type: ignore[valid-type]
    if reply.result is None and reply.status_code != _NO_CONTENT:
        raise UnknownPage(f"the reply for {raw.name} has no result")
    return reply


def choose_tenant(tenants: list[Tenant], site: Site) -> Tenant:
    """Never a guess, since another city's tenant would answer with its own permits."""
    wanted = site.tenant.casefold()
    chosen = [t for t in tenants if wanted in ("", t.url.casefold(), t.name.casefold())]
    if len(chosen) != 1:
        urls = ", ".join(f"{site.root}/{tenant.url}" for tenant in tenants) or "none"
        raise AriError(f"The portal's base_url must name one of its tenants: {urls}.")
    return chosen[0]


class Api:
    """One session's calls. The tenant and the search template are asked for once a process."""

    def __init__(self, site: Site, session: Session) -> None:
        self._site = site
        self._session = session
        self._key = f"energov {site.url}"

    async def post(self, name: str, path: str, body: dict[str, Any]) -> RawPage:
        headers, _ = await self._setup()
        try:
            return await self._session.post(name, self._url(path), headers, json=body)
        except Transient as error:
            # Also the answer to a tenant or a template that an upgrade has outdated.
            if error.status == 500:
                self._session.shared.kept.pop(self._key, None)
            raise

    async def search_template(self) -> dict[str, Any]:
        """Other sessions share it, so it must not be changed."""
        return (await self._setup())[1]

    async def _setup(self) -> tuple[dict[str, str], dict[str, Any]]:
        shared = self._session.shared
        async with shared.locks[self._key]:
            if self._key not in shared.kept:
                headers = await self._fetch_headers()
                shared.kept[self._key] = headers, await self._fetch_template(headers)
            setup: tuple[dict[str, str], dict[str, Any]] = shared.kept[self._key]
        return setup

    async def _fetch_headers(self) -> dict[str, str]:
        raw = await self._session.get("tenants", f"{self._site.root}/api/Home/GetTenants")
        tenant = choose_tenant(read_result(raw, list[Tenant]), self._site)
        return {
            "tenantId": str(tenant.id),
            "tenantName": tenant.name,
            "Tyler-TenantUrl": tenant.url,
            "Tyler-Tenant-Culture": "en-US",
            "content-type": "application/json",
        }

    async def _fetch_template(self, headers: dict[str, str]) -> dict[str, Any]:
        raw = await self._session.get("criteria", self._url("search/criteria"), headers)
        template = read_result(raw, dict[str, Any])
        if not isinstance(template.get("PermitCriteria"), dict):
            raise UnknownPage("the portal's search has no criteria for permits")
        return template

    def _url(self, path: str) -> str:
        return f"{self._site.root}/api/energov/{path}"
