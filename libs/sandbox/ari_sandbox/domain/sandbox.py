"""The server: a world behind Domain's checks and endpoints."""

from dataclasses import dataclass, replace

from aiohttp import web

from ari_sandbox.domain.access import PACKAGE_OF_SCOPE, TOKEN_PATH, Access, scope_needed
from ari_sandbox.domain.endpoints import Endpoints
from ari_sandbox.domain.options import AGENTS_LISTINGS, Options
from ari_sandbox.domain.quota import Quota
from ari_sandbox.domain.world import World
from ari_sandbox.standin import Admission, StandIn


@dataclass(eq=False)
class DomainSandbox(Options, StandIn):
    world: World

    def __post_init__(self) -> None:
        self._access = Access(self)
        self._quota = Quota(self)

    @property
    def tokens_issued(self) -> int:
        return len(self._access.grants)

    def expire_tokens(self) -> None:
        """End every OAuth token issued so far, ahead of its stated time."""
        for grant in self._access.grants.values():
            grant.revoked = True

    def spend(self, calls: int, package: str = AGENTS_LISTINGS) -> None:
        """Use up some of today's quota, as another program with the same key would."""
        self._quota.spend(package, calls, self.clock())

    def used(self, package: str = AGENTS_LISTINGS) -> int:
        """Calls charged to a package today."""
        return self._quota.used(package, self.clock())

    def routes(self) -> list[web.RouteDef]:
        return [web.post(TOKEN_PATH, self._token), *Endpoints(self.world, self).routes()]

    def is_call(self, request: web.Request) -> bool:
        return request.path != TOKEN_PATH

    def admit(self, request: web.Request) -> Admission:
        now = self.clock()
        if (refusal := self._access.refusal(request, now)) is not None:
            return Admission(refusal)
        scope = scope_needed(request.path)
        admission = self._quota.charge(PACKAGE_OF_SCOPE[scope] if scope else AGENTS_LISTINGS, now)
        is_typed_get = request.method == "GET" and "Content-Type" in request.headers
        if is_typed_get and admission.refusal is None:
            return replace(admission, refusal=web.Response())  # A quirk: 200, and nothing else.
        return admission

    async def _token(self, request: web.Request) -> web.Response:
        return self._access.issue_token(request, await request.read(), self.clock())
