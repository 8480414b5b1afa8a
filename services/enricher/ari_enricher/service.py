"""Everything that enricher reacts to."""

from ari_common.errors import AriError
from ari_common.model.commands import Command
from ari_common.model.commands.content import Approve, Pin, Regenerate, Reject, Unpin
from ari_common.model.events.work import Limits
from ari_common.pages.templating import Templates
from ari_common.runtime.command_consumer import CommandConsumer, OrderHandler
from ari_common.runtime.planner import Planner
from ari_common.runtime.service import Context, Loop
from ari_common.runtime.settings import Settings
from ari_common.runtime.worker import Handler, Worker
from ari_enricher import money
from ari_enricher.batches.handlers import BatchHandlers
from ari_enricher.handlers import Enricher, unwanted
from ari_enricher.needs import SERVICE, NeedFinder
from ari_enricher.orders import Orders
from ari_enricher.planner import REST_SECONDS, TextPlanner
from ari_enricher.providers import LazyProvider
from ari_enricher.providers.base import model_name


def loops(context: Context) -> list[Loop]:
    settings = context.settings.model
    if not settings.is_configured:
        idle = dict.fromkeys(("text", "research", "batch", "batch_results"), unwanted)
        return [_worker(context, **idle), *command_loops(context)]
    if settings.research and settings.provider != "anthropic":
        raise AriError("ARI_MODEL_RESEARCH needs web search, which only `anthropic` provides.")
    if settings.batches and settings.provider != "anthropic":
        raise AriError("ARI_MODEL_BATCHES needs Message Batches, which only `anthropic` provides.")
    templates = Templates(settings.templates)
    finder = NeedFinder(templates, model_name(settings), settings.research)
    planner, provider = TextPlanner(context, finder), LazyProvider(context)
    enricher, batches = (
        Enricher(context, templates, planner, provider),
        BatchHandlers(context, finder, provider),
    )
    return [
        _worker(
            context,
            text=enricher.text,
            research=enricher.research,
            batch=batches.submit,
            batch_results=batches.collect,
        ),
        Planner(context, SERVICE, planner.plan, rest=REST_SECONDS),
        *command_loops(context),
    ]


def _worker(context: Context, **handlers: Handler) -> Worker:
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
