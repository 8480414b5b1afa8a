"""The two protocols' replies and errors."""

from ari_sandbox.model import thinking
from ari_sandbox.model.author import WebPage
from ari_sandbox.replies import Json

PATHS = {"anthropic": "/v1/messages", "openai": "/v1/chat/completions"}

_BYTES_A_TOKEN = 4


def error(provider: str, kind: str, message: str, code: str | None = None) -> Json:
    if provider == "openai":
        return {"error": {"message": message, "type": kind, "param": None, "code": code}}
    details = {"details": {"error_code": code}} if code else {}
    return {"type": "error", "error": {"type": kind, "message": message} | details}


def fault_in(provider: str, request: Json) -> str | None:
    """Why the provider would answer 400."""
    required = ["model", "messages", *(["max_tokens"] if provider == "anthropic" else [])]
    if missing := [name for name in required if not request.get(name)]:
        return f"{missing[0]}: field required"
    if provider == "anthropic" and request.keys() & {"temperature", "top_p", "top_k"}:
        return "sampling parameters are not supported"
    schema = schema_of(request)
    if schema and schema.get("additionalProperties") is not False:
        return "additionalProperties must be false"
    if schema and provider == "openai" and set(schema["required"]) != set(schema["properties"]):
        return "every property must be required"
    return thinking.fault_in(request) if provider == "anthropic" else None


def schema_of(request: Json) -> Json | None:
    anthropics = request.get("output_config", {}).get("format")
    shape: Json = anthropics or request.get("response_format", {}).get("json_schema") or {}
    return shape.get("schema")


def message(request: Json, blocks: list[Json], searches: int = 0) -> Json:
    return {
        "id": "msg_sandbox",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": blocks,
        "stop_reason": "end_turn",
        "stop_sequence": None,
        "usage": {
            "input_tokens": _tokens(request),
            "output_tokens": _tokens(blocks),
            "cache_creation_input_tokens": 0,
            "cache_read_input_tokens": 0,
            "server_tool_use": {"web_search_requests": searches, "web_fetch_requests": 0},
        },
    }


def after_thinking(request: Json, text: str, tokens: int) -> Json:
    """Thinking is billed as output, and can use up `max_tokens` before there is any text."""
    if not thinking.thinks_first(request):
        return message(request, [{"type": "text", "text": text}])
    thought = {"type": "thinking", "thinking": "", "signature": "x" * tokens * _BYTES_A_TOKEN}
    if tokens < request["max_tokens"]:
        return message(request, [thought, {"type": "text", "text": text}])
    reply = message(request, [thought])
    reply["usage"]["output_tokens"] = request["max_tokens"]
    return reply | {"stop_reason": "max_tokens"}


def search_blocks(query: str, pages: list[WebPage]) -> list[Json]:
    results = [
        {"type": "web_search_result", "url": p.url, "title": p.title, "encrypted_content": "x"}
        for p in pages
    ]
    use = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search"}
    return [
        use | {"input": {"query": query}},
        {"type": "web_search_tool_result", "tool_use_id": use["id"], "content": results},
        *([_cited(page) for page in pages] or [{"type": "text", "text": "none"}]),
    ]


def completion(request: Json, text: str) -> Json:
    said = {"role": "assistant", "content": text, "refusal": None}
    read, wrote = _tokens(request), _tokens(text)
    return {
        "id": "chatcmpl-sandbox",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": said, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": read, "completion_tokens": wrote, "total_tokens": read + wrote},
    }


def _cited(page: WebPage) -> Json:
    citation = {
        "type": "web_search_result_location",
        "url": page.url,
        "title": page.title,
        "cited_text": page.quote[:150],
        "encrypted_index": "x",
    }
    return {"type": "text", "text": page.claim + "\n", "citations": [citation]}


def _tokens(content: object) -> int:
    return len(str(content)) // _BYTES_A_TOKEN
