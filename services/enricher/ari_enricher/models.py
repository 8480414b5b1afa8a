"""What ARI knows of each model: its prices, how it thinks, and whether it may be called."""

import re
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from msgspec import Struct

from ari_common.runtime.settings.model import ModelSettings

DEFAULT = "claude-haiku-5-5"
TOKENS_TO_WRITE, TOKENS_TO_THINK_AND_WRITE = 1000, 4000


class Model(Struct, frozen=True):
    """Prices are list prices, in dollars for a million tokens.

    `off` is the kind of thinking that turns thinking off, if any does. One that is not `adaptive`
    does not think unasked, and takes no effort.
    """

    input_price: float
    output_price: float
    off: str | None = None
    adaptive: bool = True
    long_prompt_rate: int = 1


KNOWN = {
    "claude-haiku-4-5": Model(1, 5, off="disabled", adaptive=False),
    "claude-haiku-5-5": Model(0.10, 0.50, off="disabled", long_prompt_rate=5),
    "claude-sonnet-5-5": Model(2, 10, off="between_tools"),
    "claude-sonnet-5-6": Model(2, 10),
    "claude-opus-5-5": Model(4, 20),
    "claude-opus-5-6": Model(4, 20),
    "claude-fable-5-1": Model(10, 50),
    "claude-fable-5-2": Model(8, 40),
}

_SNAPSHOT = re.compile(r"-(\d{8}|latest)$")
# These run only on their makers' machines, so a local server that offers one is a proxy.
_ONLY_HOSTED = re.compile(
    r"claude|haiku|sonnet|opus|fable|mythos|gpt-?\d|\bo\d\b|gemini|grok|\bcloud\b", re.IGNORECASE
)


def name(settings: ModelSettings) -> str:
    """Empty if the provider has no default."""
    return settings.name or (DEFAULT if settings.provider == "anthropic" else "")


def known(settings: ModelSettings) -> Model | None:
    return KNOWN.get(_SNAPSHOT.sub("", name(settings)))


def prices(settings: ModelSettings) -> tuple[float, float]:
    """Of input and of output. Where one is not known, the model is either free or refused."""
    listed = known(settings) or Model(0, 0)
    return (
        listed.input_price if settings.input_price is None else settings.input_price,
        listed.output_price if settings.output_price is None else settings.output_price,
    )


def thinking(settings: ModelSettings) -> tuple[str | None, str | None]:
    """The kind and the effort to ask for. Thinking is billed, so the default is the least."""
    model, kind, effort = known(settings), settings.thinking, settings.effort
    if model is None or not model.adaptive:
        return kind, effort
    if kind or effort:
        return (model.off or kind if kind == "disabled" else kind), effort
    return (model.off, None) if model.off else (None, "low")


def max_tokens(settings: ModelSettings) -> int:
    """Thinking counts towards it, and must not use it up before there is any text."""
    model = known(settings)
    kind, effort = thinking(settings) if settings.provider == "anthropic" else (None, None)
    thinks = kind == "adaptive" if kind else bool(effort or (model and model.adaptive))
    return settings.max_tokens or (TOKENS_TO_THINK_AND_WRITE if thinks else TOKENS_TO_WRITE)


def refusal(settings: ModelSettings) -> str | None:
    """Why a model that is configured must not be called."""
    return next(_faults(settings), None) if settings.is_configured else None


def _faults(settings: ModelSettings) -> Iterator[str]:
    if not name(settings):
        yield "Set ARI_MODEL_NAME to the model that the endpoint is to use."
    if settings.api_key and not settings.api_key.fits_a_header:
        yield "ARI_MODEL_API_KEY holds a character that no key has. Copy it again."
    if settings.research and settings.provider != "anthropic":
        yield "ARI_MODEL_RESEARCH needs web search, which only `anthropic` provides."
    if settings.batches and settings.provider != "anthropic":
        yield "ARI_MODEL_BATCHES needs Message Batches, which only `anthropic` provides."
    if not (model := known(settings)):
        yield from _missing_prices(settings)
    elif settings.provider == "anthropic":
        yield from _thinking_faults(settings, model)


def _missing_prices(settings: ModelSettings) -> Iterator[str]:
    given = {"INPUT": settings.input_price, "OUTPUT": settings.output_price}
    missing = [f"ARI_MODEL_{side}_PRICE" for side, price in given.items() if price is None]
    if missing and (any(given.values()) or not _is_local(settings)):
        yield (
            f"ARI will not call {name(settings)} without knowing what it costs. "
            f"Set {' and '.join(missing)} to its dollars for a million tokens, or 0 if it is free."
        )


def _thinking_faults(settings: ModelSettings, model: Model) -> Iterator[str]:
    kind, effort = thinking(settings)
    if kind not in (None, model.off) and not (kind == "adaptive" and model.adaptive):
        yield f"{name(settings)} does not take ARI_MODEL_THINKING={kind}. Unset it."
    if effort and not model.adaptive:
        yield f"{name(settings)} takes no ARI_MODEL_EFFORT. Unset it."
    if kind == "disabled" and effort in ("xhigh", "max"):
        yield f"ARI_MODEL_EFFORT={effort} needs thinking. Lower it, or unset ARI_MODEL_THINKING."


def _is_local(settings: ModelSettings) -> bool:
    """On this machine, with nobody to bill: it gets no credentials, and has no hosted model."""
    if settings.api_key or _ONLY_HOSTED.search(name(settings)):
        return False
    with suppress(ValueError):
        url = urlsplit(settings.url or "")
        host = url.hostname or ""
        return url.username is None and (host == "localhost" or ip_address(host).is_loopback)
    return False
