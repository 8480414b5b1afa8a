"""Everything that discovery reacts to."""

from ari_common.commands.core import Override, Probe
from ari_common.desk import Desk
from ari_common.directory import calls
from ari_common.planner import Planner
from ari_common.service import Context, Loop
from ari_common.worker import Worker
from ari_discovery.handlers import Discovery
from ari_discovery.overrides import Overrides
from ari_discovery.planner import SuburbChooser
from ari_discovery.probe import Prober
from ari_domain_api.client import Domain

NAME = "discovery"


def loops(context: Context) -> list[Loop]:
    return [
        worker(context),
        Planner(context, NAME, SuburbChooser(context.settings)),
        *desk(context),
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


def desk(context: Context) -> list[Loop]:
    overrides = Overrides(context)
    return [Desk(context, NAME, {Override: overrides.override, Probe: overrides.probe})]
