"""Everything that enricher reacts to."""

from ari_common.commands import Command
from ari_common.commands.content import Pin, Regenerate, Unpin
from ari_common.content.templating import Templates
from ari_common.desk import Desk, OrderHandler
from ari_common.errors import AriError
from ari_common.events.work import Limits
from ari_common.planner import Planner
from ari_common.service import Context, Loop
from ari_common.settings import Settings
from ari_common.worker import Handler, Worker
from ari_enricher import money
from ari_enricher.handlers import Enricher, unwanted
from ari_enricher.needs import SERVICE, Assessor
from ari_enricher.orders import Orders
from ari_enricher.planner import REST_SECONDS, Agenda
from ari_enricher.providers import LazyProvider
from ari_enricher.providers.base import model_name


def loops(context: Context) -> list[Loop]:
    settings = context.settings.model
    if not settings.is_configured:
        return [_worker(context, text=unwanted, research=unwanted), *desk(context)]
    if settings.research and settings.provider != "anthropic":
        raise AriError("ARI_MODEL_RESEARCH needs web search, which only `anthropic` provides.")
    templates = Templates(settings.templates)
    agenda = Agenda(context, Assessor(templates, model_name(settings), settings.research))
    enricher = Enricher(context, templates, agenda, LazyProvider(context))
    return [
        _worker(context, text=enricher.text, research=enricher.research),
        Planner(context, SERVICE, agenda.plan, rest=REST_SECONDS),
        *desk(context),
    ]


def _worker(context: Context, **handlers: Handler) -> Worker:
    return Worker(context, SERVICE, handlers, money.BUDGET)


def budgets(settings: Settings) -> dict[str, Limits]:
    """Those that its credentials are for."""
    return {money.BUDGET: money.limits(settings)} if settings.model.is_configured else {}


def desk(context: Context) -> list[Loop]:
    orders = Orders(context)
    handlers: dict[type[Command], OrderHandler] = {
        Regenerate: orders.regenerate,
        Pin: orders.pin,
        Unpin: orders.unpin,
    }
    return [Desk(context, SERVICE, handlers)]
