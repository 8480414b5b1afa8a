"""Which of Anthropic's models take which thinking. One that is not listed takes any."""

from ari_sandbox.replies import Json

_TYPES = {
    "claude-haiku-4-5": {"disabled", "enabled"},
    "claude-haiku-5-5": {"disabled", "adaptive"},
    "claude-sonnet-5-5": {"between_tools", "adaptive"},
    "claude-sonnet-5-6": {"adaptive"},
    "claude-opus-5-5": {"adaptive"},
    "claude-opus-5-6": {"adaptive"},
    "claude-fable-5": {"adaptive"},
}


def fault_in(request: Json) -> str | None:
    kind, effort = _kind(request), request.get("output_config", {}).get("effort")
    if (types := _types(request)) is None:
        return None
    if kind and kind not in types:
        return f"thinking.type.{kind} is not supported for this model"
    if effort and "adaptive" not in types:
        return "effort is not supported for this model"
    if kind == "disabled" and effort in ("xhigh", "max"):
        return "thinking cannot be disabled at this effort"
    return None


def thinks_first(request: Json) -> bool:
    return _kind(request) in (None, "adaptive") and "adaptive" in (_types(request) or ["adaptive"])


def _kind(request: Json) -> str | None:
    kind: str | None = request.get("thinking", {}).get("type")
    return kind


def _types(request: Json) -> set[str] | None:
    return next((kinds for id, kinds in _TYPES.items() if request["model"].startswith(id)), None)
