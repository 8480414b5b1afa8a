"""Everything that processor reacts to."""

from ari_common.commands import Command
from ari_common.commands.core import Correct, Erase, Hide, Unhide
from ari_common.desk import Desk, OrderHandler
from ari_common.directory import calls
from ari_common.planner import Planner
from ari_common.service import Context, Loop
from ari_common.worker import Worker
from ari_domain_api.client import Domain
from ari_processor.edits import Edits
from ari_processor.handlers import Processor
from ari_processor.planner import Refresher

NAME = "processor"


def loops(context: Context) -> list[Loop]:
    processor = Processor(context.shared(Domain), context.settings, context.log)
    handlers = {
        "agency": processor.agency,
        "listings": processor.listings,
        "agent": processor.agent,
    }
    return [
        Worker(context, NAME, handlers, calls.BUDGET),
        Planner(context, NAME, Refresher(context.settings), rest=2),
        *desk(context),
    ]


def desk(context: Context) -> list[Loop]:
    edits = Edits(context)
    handlers: dict[type[Command], OrderHandler] = {
        Correct: edits.correct,
        Hide: edits.set_hidden,
        Unhide: edits.set_hidden,
        Erase: edits.erase,
    }
    return [Desk(context, NAME, handlers)]
