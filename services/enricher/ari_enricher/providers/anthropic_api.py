"""Anthropic's Messages API."""

from collections.abc import Sequence
from typing import Any

import anthropic
import msgspec
from msgspec import Struct

from ari_common.clock import Clock
from ari_common.model.events.work import Json
from ari_common.runtime.settings.model import ModelSettings
from ari_enricher.providers.base import Citation, Count, Provider, Reply

_DEFECTS = {
    "end_turn": None,
    "refusal": "refusal",
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "pause_turn": "cut_off",
}


class _Source(Struct):
    url: str = ""
    title: str | None = None
    cited_text: str = ""


class _Block(Struct):
    type: str
    text: str = ""
    citations: list[_Source] | None = None
    content: list[_Source] | dict[str, Any] | None = None


class _ToolUse(Struct):
    web_search_requests: Count = 0


class _Usage(Struct):
    input_tokens: Count
    output_tokens: Count
    cache_creation_input_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None
    server_tool_use: _ToolUse | None = None


class _Message(Struct):
    """`content` is checked but kept whole, since a paused turn must go back unchanged."""

    content: list[Json]
    usage: _Usage
    stop_reason: str | None = None

    def __post_init__(self) -> None:
        msgspec.convert(self.content, list[_Block])


class Client(Provider):
    endpoint = "messages"
    status_error = anthropic.APIStatusError
    connection_error = anthropic.APIConnectionError

    def __init__(self, settings: ModelSettings, clock: Clock) -> None:
        super().__init__(settings, clock)
        assert settings.api_key
        self._messages = anthropic.AsyncAnthropic(
            api_key=settings.api_key.reveal(),
            base_url=settings.url or "https://api.anthropic.com",
            max_retries=0,
            timeout=settings.timeout,
            http_client=self.http,
            open_telemetry=False,
        ).messages.with_streaming_response

    async def write(self, system: str, prompt: str, schema: Json, worst_case: int) -> Reply:
        shape = {"format": {"type": "json_schema", "schema": schema}}
        return await self._ask(prompt, (), worst_case, system=system, output_config=shape)

    async def search(
        self, prompt: str, most_searches: int, worst_case: int, paused_turn: Sequence[Json] = ()
    ) -> Reply:
        """Not structured output, which cannot be relied on to come with citations."""
        tool = {"type": "web_search_20250305", "name": "web_search", "max_uses": most_searches}
        return await self._ask(prompt, paused_turn, worst_case, tools=[tool])

    async def _ask(
        self, prompt: str, so_far: Sequence[Json], worst_case: int, **options: Any
    ) -> Reply:
        messages: list[Any] = [{"role": "user", "content": prompt}]
        if so_far:
            messages.append({"role": "assistant", "content": list(so_far)})
        request = self._messages.create(
            model=self.model, max_tokens=self.settings.max_tokens, messages=messages, **options
        )
        return _reply(await self.exchange(request, _Message, worst_case), so_far)


def _reply(message: _Message, so_far: Sequence[Json]) -> Reply:
    turn = [*so_far, *message.content]
    usage, blocks = message.usage, msgspec.convert(turn, list[_Block])
    searches = [block.content for block in blocks if block.type == "web_search_tool_result"]
    # A search that failed gives an error in place of its list.
    results = [search for search in searches if isinstance(search, list)]
    returned = {page.url for result in results for page in result}
    defect = _DEFECTS.get(message.stop_reason or "", "malformed")
    cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
    return Reply(
        text="".join(block.text if block.type == "text" else "\n" for block in blocks),
        defect=defect or ("search_failed" if searches and not results else None),
        input_tokens=usage.input_tokens + cached,
        output_tokens=usage.output_tokens,
        searches=usage.server_tool_use.web_search_requests if usage.server_tool_use else 0,
        citations=[
            Citation(source.url, source.title or "", source.cited_text)
            for block in blocks
            for source in block.citations or []
            if source.url in returned
        ],
        paused_turn=turn if message.stop_reason == "pause_turn" else [],
    )
