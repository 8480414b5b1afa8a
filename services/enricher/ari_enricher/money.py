"""The model's budget, and the cost of calls in millionths of a dollar."""

from math import ceil

from ari_common.model.events.work import Limits, Request
from ari_common.model.facts import SECTION_OF
from ari_common.pages.templating import Templates
from ari_common.runtime.outcomes import Outcome, Unsuccessful
from ari_common.runtime.settings import Settings
from ari_common.runtime.settings.model import ModelSettings
from ari_common.runtime.worker import Job
from ari_enricher import models
from ari_enricher.providers.base import Reply

BUDGET = "model"
MILLION = 1_000_000
MOST_SEARCHES = 3

# What a page's facts seldom exceed. One that does reserves more before it is sent.
_BYTES_OF_FACTS = 5000
# The schema, and the provider's own words about it or about a tool.
_TOKENS_AROUND_A_PROMPT = 1000
# The provider puts no bound on what searches return, so this is an allowance for each reading.
_TOKENS_OF_RESULTS = 50_000
# Some models charge more for all of a call whose prompt is longer than this.
_LONG_PROMPT = 100_000


def limits(settings: Settings) -> Limits:
    return Limits(
        money=round(settings.model.daily_dollars * MILLION),
        per_minute=settings.model.per_minute,
        concurrency=settings.model.concurrency,
        resets_at=settings.domain_reset_time,
        backs_off=True,
        probes_on_start=True,
    )


def cost_of(settings: ModelSettings, reply: Reply) -> int | None:
    """None if the reply does not say.

    ARI asks for no caching, but a gateway may. Reads count in full, and writes at their dearest.
    """
    if reply.input_tokens is None or reply.output_tokens is None:
        return None
    read = reply.input_tokens + reply.cache_writes
    return _cost(settings, read, reply.output_tokens, reply.searches)


def in_batch(cost: int) -> int:
    return ceil(cost / 2)


def worst_case(settings: ModelSettings, *prompts: str, searches: int = 0, more: int = 0) -> int:
    """No token is shorter than a byte. After each search, the model reads and writes again."""
    read = sum(len(prompt.encode()) for prompt in prompts) + more + _TOKENS_AROUND_A_PROMPT
    read += _TOKENS_OF_RESULTS if searches else 0
    passes = searches + 1
    return _cost(settings, passes * read, passes * models.max_tokens(settings), searches)


def estimate(settings: ModelSettings, templates: Templates, prompt: str) -> int:
    """The worst case of a prompt that is not yet filled in."""
    sources = (templates.sources[f"{name}.prompt"] for name in ("system", prompt))
    searches = MOST_SEARCHES if prompt == "research" else 0
    return worst_case(settings, *sources, searches=searches, more=_BYTES_OF_FACTS)


def estimate_for_text(settings: ModelSettings, templates: Templates) -> int:
    return max(estimate(settings, templates, kind) for kind in SECTION_OF)


def shortfall(settings: ModelSettings, templates: Templates) -> str | None:
    """A call that no day can pay for waits for ever, and so does all that is behind it."""
    text = estimate_for_text(settings, templates)
    research = estimate(settings, templates, "research") if settings.research else 0
    dollars = max(in_batch(text) if settings.batches else text, research) / MILLION
    if not 0 < settings.daily_dollars < dollars:
        return None
    work = "research" if dollars == research / MILLION else "a page's text"
    return f"One call for {work} may cost ${dollars:.4f}, more than ARI_MODEL_DAILY_DOLLARS."


def obstacle(settings: ModelSettings) -> str | None:
    """Why a model that is configured would never be called."""
    if not settings.is_configured:
        return None
    return models.refusal(settings) or shortfall(settings, Templates(settings.templates))


def require_reserved(job: Job, cost: int) -> None:
    """Work may have been queued at other prices. If so, it goes back to wait for enough money."""
    token = job.issued
    if cost > token.cost:
        dearer = Request(
            kind=token.kind,
            id=token.key.removeprefix(f"{token.kind}:"),
            service=token.service,
            budget=token.budget,
            priority=token.priority,
            args=token.args,
            revision=job.token + 1,
            cost=cost,
        )
        raise Unsuccessful(Outcome("blocked", follow_ups=[dearer]))


def _cost(settings: ModelSettings, input_tokens: int, output_tokens: int, searches: int) -> int:
    input_price, output_price = models.prices(settings)
    tokens = input_tokens * input_price + output_tokens * output_price
    if input_tokens > _LONG_PROMPT and (model := models.known(settings)):
        tokens *= model.long_prompt_rate
    return ceil(tokens + searches * settings.search_price * MILLION)
