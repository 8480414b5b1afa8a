"""Reads a message from Anthropic, whether it came by itself or in a batch."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from ari_common.model.events.work import Json
from ari_enricher.providers.base import Citation, Count, Reply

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


class Message(Struct):
    """`content` is checked but kept whole, since a paused turn must go back unchanged."""

    content: list[Json]
    usage: _Usage
    stop_reason: str | None = None

    def __post_init__(self) -> None:
        msgspec.convert(self.content, list[_Block])


def reply_of(message: Message, so_far: Sequence[Json]) -> Reply:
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
        cache_writes=usage.cache_creation_input_tokens or 0,
        searches=usage.server_tool_use.web_search_requests if usage.server_tool_use else 0,
        citations=[
            Citation(source.url, source.title or "", source.cited_text)
            for block in blocks
            for source in block.citations or []
            if source.url in returned
        ],
        paused_turn=turn if message.stop_reason == "pause_turn" else [],
    )
