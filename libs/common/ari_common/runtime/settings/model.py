"""Settings for the language model."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from ari_common.runtime.settings.section import HttpUrl, Positive, Section
from ari_common.secrets import Secret

Dollars = Annotated[float, Meta(ge=0, le=1_000_000)]


class ModelSettings(Section, frozen=True, kw_only=True):
    """Prices are for a million tokens, which makes them millionths of a dollar for one."""

    provider: Literal["anthropic", "openai"] = "anthropic"
    api_key: Secret | None = None
    url: HttpUrl | None = None
    name: str | None = None
    timeout: Annotated[float, Meta(gt=0, le=600)] = 60
    max_tokens: Annotated[int, Meta(gt=0, le=20_000)] | None = None
    concurrency: Annotated[int, Meta(gt=0, le=256)] = 8
    per_minute: Positive | None = None
    daily_dollars: Dollars = 5
    input_price: Dollars | None = None
    output_price: Dollars | None = None
    search_price: Dollars = 0.01
    thinking: Literal["disabled", "between_tools", "adaptive"] | None = None
    effort: Literal["low", "medium", "high", "xhigh", "max"] | None = None
    batches: bool = False
    research: bool = False
    templates: Path | None = None

    @property
    def is_configured(self) -> bool:
        """A local server needs no key."""
        return bool(self.api_key or (self.provider == "openai" and self.url))
