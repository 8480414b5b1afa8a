"""Everything that permits reacts to."""

from functools import partial

from ari_common.commands.permits import Throttle
from ari_common.desk import Desk
from ari_common.permits.names import DETAILS, LOOKUP_DETAILS
from ari_common.planner import Planner
from ari_common.service import Context, Loop
from ari_common.worker import Worker
from ari_permits import feeder, handlers, limits, work
from ari_permits.visits import Visitor

HANDLERS = {
    work.PARCEL: handlers.search,
    work.LOOKUP: handlers.search,
    work.WINDOW: handlers.window,
    DETAILS: handlers.details,
    LOOKUP_DETAILS: handlers.details,
    work.CHECK: handlers.check,
}


def loops(context: Context) -> list[Loop]:
    visitor = Visitor(context)
    return [
        Worker(context, work.SERVICE, {k: visitor.handler(act) for k, act in HANDLERS.items()}),
        Planner(context, work.SERVICE, feeder.Feeder(), rest=0.1),
        *desk(context),
    ]


def desk(context: Context) -> list[Loop]:
    return [Desk(context, work.SERVICE, {Throttle: partial(limits.throttle, context)})]
