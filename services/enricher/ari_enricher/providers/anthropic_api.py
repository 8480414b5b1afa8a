"""Anthropic's Messages API."""

from collections.abc import Sequence

import anthropic

from ari_common.clock import Clock
from ari_common.model.events.work import Json
from ari_common.runtime.settings.model import ModelSettings
from ari_enricher import models
from ari_enricher.providers.anthropic_batches import Batches
from ari_enricher.providers.anthropic_replies import Message, reply_of
from ari_enricher.providers.base import Provider, Reply, body_of, decoder


class Client(Provider):
    endpoint = "messages"
    status_error = anthropic.APIStatusError
    connection_error = anthropic.APIConnectionError

    def __init__(self, settings: ModelSettings, clock: Clock) -> None:
        super().__init__(settings, clock)
        assert settings.api_key
        self.sdk = anthropic.AsyncAnthropic(
            api_key=settings.api_key.reveal(),
            base_url=settings.url or "https://api.anthropic.com",
            max_retries=0,
            timeout=settings.timeout,
            http_client=self.http,
            open_telemetry=False,
        )
        self.batches = Batches(self)

    async def write(self, system: str, prompt: str, schema: Json, worst_case: int) -> Reply:
        return await self._ask(self.writing(system, prompt, schema), (), worst_case)

    def writing(self, system: str, prompt: str, schema: Json) -> Json:
        """The request for a page's text."""
        request: Json = self._request(prompt) | {"system": system}
        request.setdefault("output_config", {})["format"] = {
            "type": "json_schema",
            "schema": schema,
        }
        return request

    async def search(
        self, prompt: str, most_searches: int, worst_case: int, paused_turn: Sequence[Json] = ()
    ) -> Reply:
        """Not structured output, which cannot be relied on to come with citations."""
        tool = {"type": "web_search_20250305", "name": "web_search", "max_uses": most_searches}
        request = self._request(prompt) | {"tools": [tool]}
        if paused_turn:
            request["messages"].append({"role": "assistant", "content": list(paused_turn)})
        return await self._ask(request, paused_turn, worst_case)

    def _request(self, prompt: str) -> Json:
        request: Json = {"model": self.model, "max_tokens": models.max_tokens(self.settings)}
        thinking, effort = models.thinking(self.settings)
        if thinking:
            request["thinking"] = {"type": thinking}
        if effort:
            request["output_config"] = {"effort": effort}
        return request | {"messages": [{"role": "user", "content": prompt}]}

    async def _ask(self, request: Json, so_far: Sequence[Json], worst_case: int) -> Reply:
        asking = self.sdk.messages.with_streaming_response.create(**request)
        return reply_of(await self.exchange(body_of(asking), decoder(Message), worst_case), so_far)
