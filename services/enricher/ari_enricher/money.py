"""The model's budget, and the cost of calls in millionths of a dollar."""

from math import ceil

from ari_common.model.events.work import Limits
from ari_common.pages.templating import Templates
from ari_common.runtime.settings import Settings
from ari_common.runtime.settings.model import ModelSettings

BUDGET = "model"
MILLION = 1_000_000
MOST_SEARCHES = 3

# No token is shorter than a byte, and facts are seldom a third of this.
_BYTES_OF_FACTS = 6000
# Each search's results are read again after every later search. This is an allowance, not a bound.
_TOKENS_A_SEARCH = 30_000
# The default model charges more for all of a call whose prompt is longer than this.
_LONG_PROMPT, _LONG_PROMPT_RATE = 100_000, 5


def limits(settings: Settings) -> Limits:
    return Limits(
        money=round(settings.model.daily_dollars * MILLION),
        per_minute=settings.model.per_minute,
        concurrency=settings.model.concurrency,
        resets_at=settings.domain_reset_time,
        backs_off=True,
        probes_on_start=True,
    )


def cost(settings: ModelSettings, input_tokens: int, output_tokens: int, searches: int = 0) -> int:
    input_price, output_price = settings.prices
    tokens = input_tokens * input_price + output_tokens * output_price
    if settings.has_default_model and input_tokens > _LONG_PROMPT:
        tokens *= _LONG_PROMPT_RATE
    return ceil(tokens + searches * settings.search_price * MILLION)


def in_batch(cost: int) -> int:
    return ceil(cost / 2)


def worst_case(settings: ModelSettings, templates: Templates, prompt: str) -> int:
    sources = templates.sources["system.prompt"] + templates.sources[f"{prompt}.prompt"]
    searches = MOST_SEARCHES if prompt == "research" else 0
    read = len(sources.encode()) + _BYTES_OF_FACTS + searches * _TOKENS_A_SEARCH
    return cost(settings, read, settings.max_tokens, searches)
