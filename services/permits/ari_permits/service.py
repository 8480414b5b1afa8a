"""Everything that permits reacts to."""

from functools import partial

from ari_common.model.commands.permits import Throttle
from ari_common.model.permits.names import DETAILS, LOOKUP_DETAILS
from ari_common.runtime.command_consumer import CommandConsumer
from ari_common.runtime.planner import Planner
from ari_common.runtime.service import Context, Loop
from ari_common.runtime.worker import Worker
from ari_permits import handlers, limits, planning, work
from ari_permits.sessions import SessionFactory

HANDLERS = {
    work.PARCEL: handlers.search,
    work.LOOKUP: handlers.search,
    work.WINDOW: handlers.window,
    DETAILS: handlers.details,
    LOOKUP_DETAILS: handlers.details,
    work.CHECK: handlers.check,
    work.SURVEY: handlers.survey,
}


def loops(context: Context) -> list[Loop]:
    sessions = SessionFactory(context)
    return [
        Worker(context, work.SERVICE, {k: sessions.handler(act) for k, act in HANDLERS.items()}),
        Planner(context, work.SERVICE, planning.JobPlanner(), rest=0.1, exclusive=True),
        *command_loops(context),
    ]


def command_loops(context: Context) -> list[Loop]:
    return [CommandConsumer(context, work.SERVICE, {Throttle: partial(limits.throttle, context)})]
