"""Everything that discovery reacts to."""

from functools import partial

from ari_common.model.commands import Command
from ari_common.model.commands.core import Override, Probe, Unlist
from ari_common.runtime.command_consumer import CommandConsumer, OrderHandler
from ari_common.runtime.planner import Planner
from ari_common.runtime.service import Context, Loop
from ari_common.runtime.worker import Worker
from ari_discovery.handlers import Discovery
from ari_discovery.overrides import Overrides
from ari_discovery.planner import SuburbChooser
from ari_discovery.probe import Prober
from ari_discovery.suburb_list import unlist
from ari_sources.domain import calls
from ari_sources.domain.client import Domain

NAME = "discovery"


def loops(context: Context) -> list[Loop]:
    if not context.settings.domain_is_set_up:
        return command_loops(context)
    return [
        worker(context),
        Planner(context, NAME, SuburbChooser(context.settings)),
        *command_loops(context),
    ]


def worker(context: Context) -> Loop:
    domain = context.shared(Domain)
    discovery = Discovery(domain, context.settings)
    handlers = {
        "locate": discovery.locate,
        "search": discovery.search,
        "listing_search": discovery.listing_search,
        "probe": Prober(domain).probe,
    }
    return Worker(context, NAME, handlers, calls.BUDGET)


def command_loops(context: Context) -> list[Loop]:
    overrides = Overrides(context)
    handlers: dict[type[Command], OrderHandler] = {
        Override: overrides.override,
        Probe: overrides.probe,
        Unlist: partial(unlist, context),
    }
    return [CommandConsumer(context, NAME, handlers)]
