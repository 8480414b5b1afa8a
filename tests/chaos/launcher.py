"""Runs `ari` in a child, with traps laid in the gaps and the round's clock.

The product has no test hooks, so the child is patched from outside before it starts.
"""

import functools
import inspect
import multiprocessing
import os
import pkgutil
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from ari.main import main
from ari_common.model.events.imports import ImportUndone
from ari_common.model.events.links import RecordsJudged


class Gap(NamedTuple):
    """Just after `function` returns in that `service` or command, `when` its arguments suit."""

    service: str
    function: str
    when: Callable = lambda *_: True


GAPS = {
    "token issued but not read back": Gap("quota", "ari_quota.service:Quota._append"),
    "token claimed but no call": Gap("processor", "ari_common.runtime.worker:Job.claim"),
    "call made but nothing stored": Gap("processor", "ari_common.runtime.worker:Worker._handle"),
    "facts stored but not settled": Gap(
        "processor", "ari_common.runtime.worker:Worker._under_lease"
    ),
    "command answered but not erased": Gap(
        "processor", "ari_common.runtime.command_consumer:CommandConsumer._answer_once"
    ),
    "checkpoint moved but no rows": Gap("loader", "ari_loader.batches:_advance"),
    "rows committed but not acknowledged": Gap("loader", "ari_loader.batches:commit"),
    "files half written": Gap("exporter", "ari_exporter.drafts:Draft.make"),
    "files written but not swapped": Gap("exporter", "ari_exporter.drafts:Draft.complete"),
    "release swapped but no site": Gap("exporter", "ari_exporter.drafts:Draft.swap_in"),
    "site half in place": Gap("exporter", "ari_common.inventory:_move"),
    "turn taken but no request": Gap("permits", "ari_permits.pacing:Pacer.wait_turn"),
    "portal read but nothing stored": Gap("permits", "ari_common.runtime.worker:Worker._handle"),
    "permits stored but not settled": Gap(
        "permits", "ari_common.runtime.worker:Worker._under_lease"
    ),
    "text paid for but not stored": Gap("enricher", "ari_common.runtime.worker:Worker._handle"),
    "text stored but not settled": Gap("enricher", "ari_common.runtime.worker:Worker._under_lease"),
}
UNFINISHED, FINISHED = "import appended but not finished", "import finished but not loaded"
HALF_LOADED = "import applied but not committed"
IMPORT_GAPS = {
    UNFINISHED: Gap("import", "ari_common.runtime.log:Log.append_all"),
    FINISHED: Gap("import", "ari_processor.importing.importer:_append"),
}
_LOADING_GAPS = {HALF_LOADED: Gap("import", "ari_loader.projections.imports:_finish")}
UNDO_GAPS = {
    "undo stored but not answered": Gap(
        "undo",
        "ari_common.runtime.log:Log.append",
        lambda _, event: isinstance(event, ImportUndone),
    ),
    "undo's tables half built": Gap("undo", "ari_loader.batches:_advance"),
    "undo's tables built but not swapped": Gap("undo", "ari_loader.rebuild:_swap"),
    "undo's tables swapped but not exported": Gap("undo", "ari.orders:catch_up"),
}
LINKING_GAPS = {
    "records compared but nothing appended": Gap(
        "processor", "ari_processor.linking.linker:_changes"
    ),
    "some judgements appended": Gap(
        "processor",
        "ari_common.runtime.log:Log.append",
        lambda _, event: isinstance(event, RecordsJudged),
    ),
}
ERASURE_GAPS = {
    "tombstone stored but nothing deleted": Gap(
        "processor", "ari_common.runtime.log:Log.append", lambda _, event: event.is_tombstone
    ),
    "one of two records erased": Gap("processor", "ari_processor.erasure.tombstones:erase"),
}
RESTORE_GAPS = {
    "new log staged": Gap("restore", "ari_processor.backups.rewriting:_stage"),
    "old log deleted": Gap("restore", "nats.js.manager:JetStreamManager.delete_stream"),
    "new log half written": Gap("restore", "ari_processor.backups.rewriting:_publish_in_place"),
    "log replaced but not the tables": Gap(
        "restore", "ari_processor.backups.rewriting:install_staged"
    ),
    "tables replaced but not the export": Gap("restore", "ari_loader.rebuild:rebuild"),
}
EVERY_GAP = (
    GAPS | IMPORT_GAPS | _LOADING_GAPS | UNDO_GAPS | LINKING_GAPS | ERASURE_GAPS | RESTORE_GAPS
)


def launch(arguments, env, output, traps, days, sabotage):
    sys.stdout = sys.stderr = os.fdopen(os.dup(output.fileno()), "w", buffering=1)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(Path(env["ARI_HOME"]).parent)
    threading.Thread(target=_end_with_the_round, daemon=True).start()
    _follow_the_clock(days)
    # So that a round need not wait half a minute after each full disk.
    wrap("ari_exporter.service:_AFTER_FAILURE", lambda _: 1)
    # Nor 20 s for the text of a new page.
    wrap("ari_enricher.service:REST_SECONDS", lambda _: 1)
    if sabotage:
        sabotage()
    for gap, (service, function, when) in EVERY_GAP.items():
        if service in arguments[:2]:
            wrap(function, functools.partial(_with_trap, traps / gap, when))
    sys.argv = ["ari", *map(str, arguments)]
    main()


def wrap(target, change):
    module, _, path = target.partition(":")
    parents, _, name = path.rpartition(".")
    owner = pkgutil.resolve_name(f"{module}:{parents}")
    setattr(owner, name, change(getattr(owner, name)))


def _with_trap(trap, when, function):
    def plain(*args, **kwargs):
        result = function(*args, **kwargs)
        if when(*args):
            _spring(trap)
        return result

    async def awaited(*args, **kwargs):
        result = await function(*args, **kwargs)
        if when(*args):
            _spring(trap)
        return result

    return awaited if inspect.iscoroutinefunction(function) else plain


def _spring(trap: Path):
    """A trap is a file. Whichever replica renames it to its own pid takes the signal."""
    for number in (signal.SIGKILL, signal.SIGSTOP):
        with suppress(FileNotFoundError):
            trap.with_suffix(f".{number.name}").rename(trap.with_suffix(f".{os.getpid()}"))
            os.kill(os.getpid(), number)


def _end_with_the_round():
    multiprocessing.parent_process().join()
    os._exit(1)


def _follow_the_clock(days):
    class Shifted:
        def __new__(cls, *args, tzinfo):
            return datetime(*args, tzinfo=tzinfo)

        @staticmethod
        def now(zone):
            return datetime.now(zone) + timedelta(days=days.value)

    wrap("ari_common.clock:datetime", lambda _: Shifted)
