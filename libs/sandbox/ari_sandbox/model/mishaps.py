"""The ways in which each provider fails, as the fields of a `Fault`."""

import json

from ari_sandbox.model.protocols import error
from ari_sandbox.replies import Json


def _status(provider: str, status: int, kind: str, words: str, code: str | None = None) -> Json:
    body = json.dumps(error(provider, kind, words, code)).encode()
    return {"status": status, "body": body, "headers": {"content-type": "application/json"}}


def _message(**changes: object) -> Json:
    return {"rewrite": lambda reply: reply | changes}


def _choice(**changes: object) -> Json:
    return {"rewrite": lambda reply: reply | {"choices": [reply["choices"][0] | changes]}}


_EITHER: dict[str, Json] = {
    "hang": {"delay": 3600},
    "reset": {"reset": True},
    "proxy_page": {"status": 200, "body": b"<html>Please sign in</html>"},
}
_WAIT = {"headers": {"content-type": "application/json", "retry-after": "30"}}
_OWN_LIMIT = "You have reached your specified API usage limits."
_NO_SEARCH = {
    "type": "web_search_tool_result",
    "tool_use_id": "srvtoolu_1",
    "content": {"type": "web_search_tool_result_error", "error_code": "unavailable"},
}

MISHAPS: dict[str, dict[str, Json]] = {
    "anthropic": _EITHER
    | {
        "overloaded": _status("anthropic", 529, "overloaded_error", "Overloaded"),
        "rate_limit": _status("anthropic", 429, "rate_limit_error", "Slow down") | _WAIT,
        "spend_cap": _status(
            "anthropic", 429, "rate_limit_error", "Capped", "enforced_spend_limit_reached"
        ),
        "own_spend_limit": _status("anthropic", 400, "invalid_request_error", _OWN_LIMIT),
        "unpaid": _status("anthropic", 402, "billing_error", "Payment is due"),
        "unknown_model": _status("anthropic", 404, "not_found_error", "No such model"),
        "refusal": _message(stop_reason="refusal", content=[]),
        "cut_off": _message(stop_reason="max_tokens"),
        "paused_turn": _message(stop_reason="pause_turn"),
        "schema_failed": _message(stop_reason="schema_enforcement_failed"),
        "malformed": _message(content=[{"type": "text", "text": "Sure! Here it is."}]),
        "search_failed": _message(content=[_NO_SEARCH, {"type": "text", "text": "none"}]),
    },
    "openai": _EITHER
    | {
        "overloaded": _status("openai", 503, "server_error", "Overloaded"),
        "rate_limit": _status("openai", 429, "requests", "Slow down", "rate_limit_exceeded")
        | _WAIT,
        "spend_cap": _status("openai", 429, "insufficient_quota", "Capped", "insufficient_quota"),
        "unknown_model": _status("openai", 404, "invalid_request_error", "No", "model_not_found"),
        "refusal": _choice(message={"role": "assistant", "content": None, "refusal": "No."}),
        "filtered": _choice(finish_reason="content_filter"),
        "cut_off": _choice(finish_reason="length"),
        "malformed": _choice(message={"role": "assistant", "content": "Sure! Here it is."}),
        "no_usage": _message(usage=None),
    },
}
