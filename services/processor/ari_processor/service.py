"""Everything that processor reacts to."""

from functools import partial

from ari_common.model.commands import Command
from ari_common.model.commands.core import (
    Believe,
    Correct,
    Disbelieve,
    Erase,
    Exclude,
    Hide,
    Include,
    Merge,
    Split,
    Undo,
    Unhide,
)
from ari_common.runtime.command_consumer import CommandConsumer, OrderHandler
from ari_common.runtime.planner import Planner
from ari_common.runtime.service import Context, Loop
from ari_common.runtime.worker import Worker
from ari_processor.doubts import Doubts
from ari_processor.edits import Edits
from ari_processor.erasure.orders import erase_person
from ari_processor.handlers import Processor
from ari_processor.held_sales import settle
from ari_processor.importing.history import undo
from ari_processor.kept_out import KeptOut
from ari_processor.linking.linker import Linker
from ari_processor.linking.orders import Orders
from ari_processor.planner import Refresher
from ari_processor.sales import set_excluded
from ari_sources.domain import calls
from ari_sources.domain.client import Domain

NAME = "processor"


def loops(context: Context) -> list[Loop]:
    workers = [_worker(context)] if context.settings.domain_is_set_up else []
    return [
        *workers,
        Planner(context, NAME, Refresher(context.settings), rest=2),
        Linker(context),
        *_watchers(context),
        *command_loops(context),
    ]


def _watchers(context: Context) -> list[Loop]:
    if not context.settings.imports:
        return []
    from ari_processor.importing.watcher import Watcher  # Only now, since it is slow to import.

    return [Watcher(context)]


def _worker(context: Context) -> Loop:
    processor = Processor(
        context.shared(Domain),
        context.settings,
        context.log,
        KeptOut(context.database),
        Doubts(context),
    )
    handlers = {
        "agency": processor.agency,
        "listings": processor.listings,
        "agent": processor.agent,
    }
    return Worker(context, NAME, handlers, calls.BUDGET)


def command_loops(context: Context) -> list[Loop]:
    edits, links = Edits(context), Orders(context)
    handlers: dict[type[Command], OrderHandler] = {
        Correct: edits.correct,
        Hide: edits.set_hidden,
        Unhide: edits.set_hidden,
        Erase: partial(erase_person, context),
        Exclude: partial(set_excluded, context),
        Include: partial(set_excluded, context),
        Merge: links.merge,
        Split: links.split,
        Undo: partial(undo, context),
        Believe: partial(settle, context),
        Disbelieve: partial(settle, context),
    }
    return [CommandConsumer(context, NAME, handlers)]
