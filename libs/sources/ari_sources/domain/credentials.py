"""An API key, or OAuth client credentials."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol

from ari_common.clock import Clock
from ari_common.errors import AriError
from ari_common.model.events.work import Call
from ari_common.runtime.http import Client
from ari_common.runtime.outcomes import Outcome, Unsuccessful
from ari_common.runtime.settings import Settings
from ari_common.secrets import Secret
from ari_sources.domain import verdicts
from ari_sources.domain.transport import exchange

Headers = dict[str, str]

_RENEW_EARLY = timedelta(minutes=1)


class Credentials(Protocol):
    async def headers(self, http: Client, scope: str) -> Headers: ...

    def worth_renewing(self, scope: str, used: Headers, status: int) -> bool:
        """Told of every reply. True if it was a 401 that a new token may cure."""


class ApiKey:
    def __init__(self, key: Secret) -> None:
        self._key = key

    async def headers(self, http: Client, scope: str) -> Headers:
        return {"x-api-key": self._key.reveal()}

    def worth_renewing(self, scope: str, used: Headers, status: int) -> bool:
        return False


@dataclass
class _Grant:
    """`on_trial` while it replaces a refused token and has not yet been accepted itself."""

    headers: Headers
    renew_at: datetime
    on_trial: bool
    refused: bool = False


class OAuth:
    """Holds a token for each scope, because one scope outside the plan fails a whole request."""

    def __init__(self, url: str, client_id: Secret, secret: Secret, clock: Clock) -> None:
        self._url = url
        self._basic = (client_id.reveal(), secret.reveal())
        self._clock = clock
        self._grants: dict[str, _Grant] = {}
        self._renewing = asyncio.Lock()

    async def headers(self, http: Client, scope: str) -> Headers:
        async with self._renewing:
            grant = self._grants.get(scope)
            if grant is None or grant.refused or self._clock() >= grant.renew_at:
                on_trial = grant is not None and grant.refused
                grant = self._grants[scope] = await self._ask(http, scope, on_trial)
            return grant.headers

    def worth_renewing(self, scope: str, used: Headers, status: int) -> bool:
        grant = self._grants[scope]
        if grant.headers is not used:
            return status == 401
        if status != 401:
            grant.on_trial = False
            return False
        grant.refused = True
        return not grant.on_trial

    async def _ask(self, http: Client, scope: str, on_trial: bool) -> _Grant:
        call = Call(endpoint="/v1/connect/token", verdict="trouble", sent=False)
        form = {"grant_type": "client_credentials", "scope": scope}
        reply = await exchange(http, call, "POST", self._url, data=form, auth=self._basic)
        problem = reply.problem()
        if reply.status in (400, 401, 403):
            no_package = "invalid_scope" in problem
            advice = verdicts.NO_PACKAGE_ADVICE if no_package else verdicts.BAD_KEY_ADVICE
            call = Call(endpoint=call.endpoint, verdict="denied", sent=False)
            reason = f"Domain gave no token for {scope}: {problem}. {advice}"
            raise (ScopeRefused if no_package else Unsuccessful)(Outcome("blocked", call, reason))
        body = reply.fields()
        if not (token := body.secret("access_token")):
            raise Unsuccessful(Outcome("transient", call, f"no OAuth token came: {problem}"))
        lifetime = timedelta(seconds=min(body.count("expires_in") or 3600, 86_400))
        headers = {"authorization": f"Bearer {token.reveal()}"}
        return _Grant(headers, self._clock() + lifetime - _RENEW_EARLY, on_trial)


class ScopeRefused(Unsuccessful):
    """The credentials are good, but their project lacks this endpoint's package."""


def credentials_from(settings: Settings, clock: Clock) -> Credentials:
    if key := settings.domain_api_key:
        if not key.fits_a_header:
            raise AriError("ARI_DOMAIN_API_KEY holds a character that no key has. Copy it again.")
        return ApiKey(key)
    if settings.domain_client_id and settings.domain_client_secret:
        return OAuth(
            settings.domain_auth_url,
            settings.domain_client_id,
            settings.domain_client_secret,
            clock,
        )
    raise AriError(
        "No credentials for Domain. Set ARI_DOMAIN_API_KEY, or both ARI_DOMAIN_CLIENT_ID and "
        "ARI_DOMAIN_CLIENT_SECRET. To try ARI without any, run `ari demo`."
    )
