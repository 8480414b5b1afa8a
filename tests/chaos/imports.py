"""Kills an import of each kind, and then its undo, at every dangerous moment in turn.

Every service has stopped by now, so each command is its own loader, and the moments are exact.
"""

from functools import partial

from tests.chaos.faults import Fault
from tests.chaos.launcher import FINISHED, HALF_LOADED, UNDO_GAPS, UNFINISHED
from tests.chaos.records import AFTER_THE_HARVEST, run_command
from tests.imports.every_kind import KINDS, SUFFIXES, Town
from tests.imports.samples import pages

_TABLES = ("agencies", "agents", "listings", "suburbs", "census", "traffic", "permits")
_NEWEST = "select id from imports order by seq desc limit 1"


def catalogue():
    names = {kind: f"SIGKILL of an import of {kind} and its undo" for kind in KINDS}
    return {name: Fault(name, AFTER_THE_HARVEST, partial(_strike, k)) for k, name in names.items()}


async def _strike(kind, round):
    rig = round.rig
    rig.set(sales_until="2030-06-30")
    await rig.export()
    command, before = _import_of(kind, round), await _shown(rig)

    async def expect(shown, moment):
        now = await _shown(rig)
        if differing := [name for name in shown if now[name] != shown[name]]:
            round.found.append(f"G6: {differing} are wrong {moment}, in an import of {kind}")

    await run_command(round, command, killed_at=UNFINISHED)
    await rig.export()
    await expect(before, f"after a kill with {UNFINISHED}")
    for gap in (FINISHED, HALF_LOADED):
        await run_command(round, command, killed_at=gap)
        await expect(before, f"after a kill with {gap}")
    await rig.export()
    whole, newest = await _shown(rig), await rig.query(_NEWEST)
    await run_command(round, command)
    if whole == before or await rig.query(_NEWEST) != newest:
        round.found.append(f"G3: an import of {kind} that had finished was not whole")

    undo = ["imports", "undo", newest[0]["id"], "--yes"]
    *early, swapped = UNDO_GAPS
    for gap in early:
        await run_command(round, undo, killed_at=gap)
        await expect(whole, f"after a kill with {gap}")
    await run_command(round, undo, killed_at=swapped)
    await expect(before | {"pages": whole["pages"]}, f"after a kill with {swapped}")
    await run_command(round, undo)
    await expect(before, "once it is undone")


async def _shown(rig):
    rows = {name: await rig.query(f"select t::text from {name} t order by 1") for name in _TABLES}
    return rows | {"pages": pages(rig)}


def _import_of(kind, round):
    town, name = Town(next(round.serials)), f"{kind}{SUFFIXES[kind]}"
    town.published = [f"agents/{entry['slug']}" for entry in round.rig.read("agents")]
    (round.rig.folder / name).write_bytes(town.file(kind))
    if kind in ("suburbs", "traffic", "permits"):
        return [kind, "import", name, *(["--county", "Tern"] if kind == "permits" else [])]
    offices = town.codes.items() if kind == "listings" else ()
    return ["import", kind, name, *(f"--agency={code}={office}" for code, office in offices)]
