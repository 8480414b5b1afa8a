"""Everything that enricher reacts to."""

from functools import partial

import structlog

from ari_common.model.commands import Command
from ari_common.model.commands.content import Approve, Pin, Regenerate, Reject, Unpin
from ari_common.model.events.work import Limits
from ari_common.pages.templating import Templates
from ari_common.runtime.command_consumer import CommandConsumer, OrderHandler
from ari_common.runtime.planner import Planner
from ari_common.runtime.service import Context, Loop
from ari_common.runtime.settings import Settings
from ari_common.runtime.worker import Handler, Worker
from ari_enricher import models, money
from ari_enricher.batches.handlers import BatchHandlers
from ari_enricher.handlers import Enricher, refused, unwanted
from ari_enricher.needs import SERVICE, NeedFinder
from ari_enricher.orders import Orders
from ari_enricher.planner import REST_SECONDS, TextPlanner, plan_without_a_model
from ari_enricher.providers import LazyProvider

logger = structlog.get_logger()

_KINDS = ("text", "research", "batch", "batch_results")


def loops(context: Context) -> list[Loop]:
    settings = context.settings.model
    if not settings.is_configured:
        return [
            _worker(context, dict.fromkeys(_KINDS, unwanted)),
            Planner(context, SERVICE, partial(plan_without_a_model, [*_KINDS]), rest=REST_SECONDS),
            *command_loops(context),
        ]
    templates = Templates(settings.templates)
    finder = NeedFinder(templates, models.name(settings), settings.research)
    planner = TextPlanner(context, finder)
    handlers = _handlers(context, finder, planner)
    if refusal := models.refusal(settings):
        # Work is still planned, so that the first token pauses the budget where all can see why.
        handlers = dict.fromkeys(_KINDS, partial(refused, refusal))
        logger.warning("the model is not called", problem=refusal)
    elif shortfall := money.shortfall(settings, templates):
        logger.warning("page text is held up", problem=shortfall)
    return [
        _worker(context, handlers),
        Planner(context, SERVICE, planner.plan, rest=REST_SECONDS),
        *command_loops(context),
    ]


def _handlers(context: Context, finder: NeedFinder, planner: TextPlanner) -> dict[str, Handler]:
    provider = LazyProvider(context)
    enricher = Enricher(context, finder.templates, planner, provider)
    batches = BatchHandlers(context, finder, provider)
    return {
        "text": enricher.text,
        "research": enricher.research,
        "batch": batches.submit,
        "batch_results": batches.collect,
    }


def _worker(context: Context, handlers: dict[str, Handler]) -> Worker:
    return Worker(context, SERVICE, handlers, money.BUDGET)


def budgets(settings: Settings) -> dict[str, Limits]:
    """Those that its credentials are for."""
    return {money.BUDGET: money.limits(settings)} if settings.model.is_configured else {}


def command_loops(context: Context) -> list[Loop]:
    orders = Orders(context)
    handlers: dict[type[Command], OrderHandler] = {
        Regenerate: orders.regenerate,
        Pin: orders.pin,
        Unpin: orders.unpin,
        Approve: orders.approve,
        Reject: orders.reject,
    }
    return [CommandConsumer(context, SERVICE, handlers)]
