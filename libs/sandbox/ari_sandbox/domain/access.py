"""Who may call what: keys, OAuth tokens, scopes and packages."""

import secrets
from base64 import b64decode
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import parse_qsl

from aiohttp import web

from ari_sandbox.domain.options import AGENTS_LISTINGS, LOCATOR, Options
from ari_sandbox.replies import json_reply, problem

TOKEN_PATH = "/v1/connect/token"
TOKEN_SECONDS = 43_200

PACKAGE_OF_SCOPE = {
    "api_agencies_read": AGENTS_LISTINGS,
    "api_listings_read": AGENTS_LISTINGS,
    "api_addresslocators_read": LOCATOR,
}


def scope_needed(path: str) -> str | None:
    if path == "/v1/addressLocators":
        return "api_addresslocators_read"
    if "/listings" in path:
        return "api_listings_read"
    if path.startswith(("/v1/agencies", "/v1/agents")):
        return "api_agencies_read"
    return None


def key_of(request: web.Request) -> str | None:
    return request.headers.get("x-api-key") or request.query.get("api_key")


@dataclass
class Grant:
    scopes: frozenset[str]
    expires_at: datetime
    revoked: bool = False


class Access:
    def __init__(self, options: Options) -> None:
        self._options = options
        self.grants: dict[str, Grant] = {}

    def issue_token(self, request: web.Request, body: bytes, now: datetime) -> web.Response:
        form = dict(parse_qsl(body.decode(errors="replace")))
        client = _basic_auth(request) or (form.get("client_id"), form.get("client_secret"))
        scopes = frozenset(form.get("scope", "").split())
        if client != (self._options.client_id, self._options.client_secret):
            return json_reply({"error": "invalid_client"}, 400)
        if form.get("grant_type") != "client_credentials":
            return json_reply({"error": "unsupported_grant_type"}, 400)
        if not scopes or not all(map(self._in_plan, scopes)):
            return json_reply({"error": "invalid_scope"}, 400)
        token = secrets.token_hex(16)
        self.grants[token] = Grant(scopes, now + timedelta(seconds=TOKEN_SECONDS))
        return json_reply(
            {"access_token": token, "expires_in": TOKEN_SECONDS, "token_type": "Bearer"}
        )

    def refusal(self, request: web.Request, now: datetime) -> web.Response | None:
        scope = scope_needed(request.path)
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        grant = self.grants.get(token) if scheme.lower() == "bearer" else None
        if grant is None and not self._accepts(key_of(request)):
            return _denied(401, "Unable to verify credentials", "Missing or invalid credentials")
        if grant and (grant.revoked or now >= grant.expires_at):
            return _denied(401, "Unable to verify credentials", "Token has expired")
        if scope and not self._in_plan(scope):
            return _no_package()
        if scope and grant and scope not in grant.scopes:
            return _denied(403, "Insufficient scope", f"Missing required scope: {scope}")
        return None

    def _accepts(self, key: str | None) -> bool:
        return bool(key) and self._options.api_key in (None, key)

    def _in_plan(self, scope: str) -> bool:
        return PACKAGE_OF_SCOPE.get(scope) in self._options.packages


def _basic_auth(request: web.Request) -> tuple[str, str] | None:
    scheme, _, encoded = request.headers.get("Authorization", "").partition(" ")
    try:
        client_id, _, secret = b64decode(encoded).decode().partition(":")
    except ValueError:
        return None
    return (client_id, secret) if scheme.lower() == "basic" else None


def _denied(status: int, detail: str, reason: str) -> web.Response:
    return problem(status, "Not Authorized", detail, {"X-Domain-Security-Reason": reason})


def _no_package() -> web.Response:
    """Unlike the other refusals, this one has no `status` and no reason header."""
    body = {
        "type": "https://developer.domain.com.au/docs/latest/conventions/access",
        "title": "Not Authorized",
        "detail": "Operation not permitted on project",
    }
    return json_reply(body, 403)
