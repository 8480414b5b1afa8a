"""Settings for the language model."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from ari_common.runtime.settings.section import HttpUrl, Positive, Section
from ari_common.secrets import Secret

Dollars = Annotated[float, Meta(ge=0, le=1_000_000)]

DEFAULT_MODEL = "claude-haiku-5-5"
_ITS_PRICES = (0.10, 0.50)
# For any other model. Too high a guess only stops the day early, and too low a one breaks the cap.
_OTHER_PRICES = (1, 5)


class ModelSettings(Section, frozen=True, kw_only=True):
    """Prices are for a million tokens, which makes them millionths of a dollar for one."""

    provider: Literal["anthropic", "openai"] = "anthropic"
    api_key: Secret | None = None
    url: HttpUrl | None = None
    name: str | None = None
    timeout: Annotated[float, Meta(gt=0, le=600)] = 60
    max_tokens: Annotated[int, Meta(gt=0, le=20_000)] = 1000
    concurrency: Annotated[int, Meta(gt=0, le=256)] = 8
    per_minute: Positive | None = None
    daily_dollars: Dollars = 5
    input_price: Dollars | None = None
    output_price: Dollars | None = None
    search_price: Dollars = 0.01
    thinking: Literal["disabled", "adaptive"] | None = None
    effort: Literal["low", "medium", "high", "xhigh", "max"] | None = None
    batches: bool = False
    research: bool = False
    templates: Path | None = None

    @property
    def has_default_model(self) -> bool:
        return self.provider == "anthropic" and self.name in (None, DEFAULT_MODEL)

    @property
    def prices(self) -> tuple[float, float]:
        """Of input and of output."""
        read, wrote = _ITS_PRICES if self.has_default_model else _OTHER_PRICES
        return (
            read if self.input_price is None else self.input_price,
            wrote if self.output_price is None else self.output_price,
        )

    @property
    def is_configured(self) -> bool:
        """A local server needs no key."""
        return bool(self.api_key or (self.provider == "openai" and self.url))
