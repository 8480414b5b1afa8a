"""Kills of imports, linking, erasures and restores. Being slow, they are for the long round."""

import asyncio
import csv
import signal
from functools import partial

from ari_common.runtime.service import despite_outages
from tests.chaos.faults import Fault, lay_trap, recover_from_trap
from tests.chaos.launcher import ERASURE_GAPS, FINISHED, IMPORT_GAPS, LINKING_GAPS, RESTORE_GAPS
from tests.chaos.round import surname
from tests.chaos.verdicts import answers, traces_of_the_erased
from tests.support.waiting import eventually

# Their agency is appended before them, so an import can be cut in half.
NEWCOMERS = 120
AFTER_THE_HARVEST = "log"
_HEADINGS = ["Name", "Mobile", "Email", "Agency", "Suburb", "State", "Postcode"]
_TRIES = 5


def catalogue():
    kinds = [
        # An import exports too, and could leave the exporter nothing to be struck in.
        (IMPORT_GAPS, "exporter", _kill_an_import),
        (LINKING_GAPS, "processor", _kill_linking),
        (ERASURE_GAPS, "processor", _kill_an_erasure),
        (RESTORE_GAPS, AFTER_THE_HARVEST, _kill_a_restore),
    ]
    faults = (
        Fault(f"SIGKILL with {gap}", target, partial(strike, gap))
        for gaps, target, strike in kinds
        for gap in gaps
    )
    return {fault.name: fault for fault in faults}


async def _kill_an_import(gap, round):
    """All of it shows or none does, and running it again finishes it."""
    source = f"file{next(round.serials)}"
    place = [f"{surname(source)} Realty", "Ryde", "NSW", "2112"]
    rows = [[f"Ann {surname(f'{source}-{n}')}", "", "", *place] for n in range(NEWCOMERS)]
    command = _import_of(round, source, rows)
    await run_command(round, command, killed_at=gap)
    seq = await _ask(round, round.context.log.last_seq)
    await _ask(round, lambda: round.context.database.wait_for(round.context.log.id, seq))
    shown = len(await _records(round, source))
    if shown != (NEWCOMERS if gap == FINISHED else 0):
        round.found.append(f"G6: {shown} records show after a kill with {gap}")
    async with round.turn_to_link:
        await run_command(round, command)
    round.imported |= set(records := await _records(round, source))
    if len(records) != NEWCOMERS:
        round.found.append(f"G3: {len(records)} of {NEWCOMERS} were imported in the end")


async def _kill_linking(gap, round):
    """A twin must end on the agent's page. Its import dies, so that processor does the work."""
    agent = await _someone_published(round, 0)
    async with round.turn_to_link:
        trap = lay_trap(round, gap, signal.SIGKILL)
        source = await _import_twin(round, agent)
        await recover_from_trap(round, trap, signal.SIGKILL)
    await _linked_twin(round, source, agent)


async def _kill_an_erasure(gap, round):
    """Of a person with two records. The round's own erasure must not spring the trap."""
    await eventually(lambda: round.commands and round.commands[0] in answers(round), round.patience)
    agent = await _someone_published(round, 1)
    twin = await _linked_twin(round, await _import_twin(round, agent), agent)
    trap = lay_trap(round, gap, signal.SIGKILL)
    await round.erase(agent, also=[twin])
    await recover_from_trap(round, trap, signal.SIGKILL)


async def _kill_a_restore(gap, round):
    """Of a backup from before an erasure and a hide. Every service has stopped by now."""
    rig, command = round.rig, ["restore", "backup.zip", "--yes"]
    await run_command(round, ["backup", "backup.zip"])
    erased, hidden = [await _someone_published(round, place) for place in (1, 0)]
    round.erased.append(erased)
    await run_command(round, ["erase", "agent", erased.id, "--yes"])
    await run_command(round, ["hide", "agent", hidden.id])
    files, calls, before = rig.files(), round.calls(), await _spent_today(rig)
    await run_command(round, command, killed_at=gap)
    if rig.files() != files:
        round.found.append(f"G6: the export changed after a kill with {gap}")
    await run_command(round, command)
    changed = sorted({name for name, _ in files.items() ^ rig.files().items()})
    if changed or round.calls() != calls:
        round.found.append(f"G5: a restore made a call or changed {changed[:9]}, after {gap}")
    if (after := await _spent_today(rig)) != before:
        round.found.append(f"G1: a restore changed the spend from {before} to {after}, after {gap}")
    round.found += await traces_of_the_erased(round)


async def _spent_today(rig):
    """A budget that has made no call today still has the row of its last day."""
    query = "select name, spent, money from budgets where window_end > $1 and spent > 0"
    return {
        row["name"]: (row["spent"], row["money"]) for row in await rig.query(query, rig.clock())
    }


async def run_command(round, command, killed_at=None):
    """Another fault may make a command fail, and its operator would then give it again."""
    for _ in range(_TRIES):
        code = await round.fleet.run(command, killed_at, round.patience)
        if code == (-signal.SIGKILL if killed_at else 0):
            return
        await asyncio.sleep(2)
    raise AssertionError(f"{command} ended with {code}: {round.fleet.output(command[0])[-1500:]}")


async def _ask(round, question):
    return await despite_outages("round", question, patience=round.patience)


async def _records(round, source):
    query = "select id from agents where source = $1 and status = 'listed'"
    return [row["id"] for row in await _ask(round, lambda: round.rig.query(query, source))]


def _import_of(round, source, rows):
    with (round.rig.folder / f"{source}.csv").open("w", newline="") as file:
        csv.writer(file).writerows([_HEADINGS, *rows])
    return ["import", "agents", f"{source}.csv", "--source", source]


async def _import_twin(round, agent):
    source, agency = f"twin{next(round.serials)}", round.rig.world.agency(agent.agency_id)
    place = [agency.name, agency.place.name, agency.place.state, agency.place.postcode]
    command = _import_of(round, source, [[agent.name, agent.mobile, agent.email, *place]])
    await run_command(round, command, killed_at=FINISHED)
    return source


async def _linked_twin(round, source, agent):
    query = "select id from links join agents using (id) where source = $1 and page_id = $2"
    find = partial(_ask, round, lambda: round.rig.query(query, source, str(agent.id)))
    [twin] = await eventually(find, round.patience)
    round.reader.may_go.add(twin["id"])
    return twin["id"]


async def _someone_published(round, place):
    """Each only once."""

    def unused():
        agents = (agency.agents[place] for agency in reversed(round.agencies))
        free = round.reader.agents - round.reader.may_go - round.chosen
        return next((agent for agent in agents if str(agent.id) in free), None)

    agent = await eventually(unused, round.patience)
    round.chosen.add(str(agent.id))
    return agent
