"""The server: one author behind both providers' endpoints."""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from aiohttp.web import Request, Response, RouteDef, post

from ari_sandbox.faults import Fault
from ari_sandbox.model import protocols
from ari_sandbox.model.author import WebPage, facts_in, faithful_summary, profile_page
from ari_sandbox.model.batches import Batches
from ari_sandbox.model.mishaps import MISHAPS
from ari_sandbox.model.protocols import PATHS
from ari_sandbox.replies import Json, json_reply
from ari_sandbox.standin import Admission, StandIn


@dataclass(kw_only=True, eq=False)
class ModelSandbox(StandIn):
    """`author` and `web` are given the facts in a prompt. An `api_key` of None accepts any."""

    api_key: str | None = "sandbox-model-key"
    latency: float = 0
    thinking_tokens: int = 10
    author: Callable[[Json], str] = faithful_summary
    web: Callable[[Json], list[WebPage]] = profile_page
    batches: Batches = field(init=False)
    most_at_once: int = field(default=0, init=False)
    _at_once: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        self.batches = Batches(self.clock, lambda asked: self._reply("anthropic", asked))

    def base_url(self, provider: str) -> str:
        """What that provider's SDK is to be given."""
        return self.url if provider == "anthropic" else f"{self.url}/v1"

    def fail(self, provider: str, mishap: str, **when: Any) -> Fault:
        """`when` is a fault's `times` and `skip`."""
        return self.faults.add(Fault(path=PATHS[provider], **MISHAPS[provider][mishap], **when))

    @property
    def asked_about(self) -> list[Json]:
        """The facts of each request so far, but for those in batches."""
        return [
            _facts(json.loads(call.body)) for call in self.requests if call.url in PATHS.values()
        ]

    def routes(self) -> list[RouteDef]:
        return [post(path, self._answer) for path in PATHS.values()] + self.batches.routes()

    def admit(self, request: Request) -> Admission:
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.api_key in (None, bearer, request.headers.get("x-api-key")):
            return Admission()
        refusal = protocols.error(_provider(request), "authentication_error", "The key is wrong")
        return Admission(json_reply(refusal, 401))

    async def _answer(self, request: Request) -> Response:
        due = time.monotonic() + self.latency
        provider, asked = _provider(request), await request.json()
        if problem := protocols.fault_in(provider, asked):
            return json_reply(protocols.error(provider, "invalid_request_error", problem), 400)
        reply = json_reply(self._reply(provider, asked))
        self._at_once += 1
        self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            await asyncio.sleep(due - time.monotonic())
        finally:
            self._at_once -= 1
        return reply

    def _reply(self, provider: str, asked: Json) -> Json:
        facts = _facts(asked)
        if provider == "anthropic" and asked.get("tools"):
            blocks = protocols.search_blocks(facts.get("name", ""), self.web(facts))
            return protocols.message(asked, blocks, searches=1)
        text = self.author(facts)
        if schema := protocols.schema_of(asked):
            text = json.dumps(dict.fromkeys(schema["properties"], text))
        if provider == "openai":
            return protocols.completion(asked, text)
        return protocols.after_thinking(asked, text, self.thinking_tokens)


def _provider(request: Request) -> str:
    return "anthropic" if request.path.startswith(PATHS["anthropic"]) else "openai"


def _facts(asked: Json) -> Json:
    return facts_in(next(m["content"] for m in asked["messages"] if m["role"] == "user"))
