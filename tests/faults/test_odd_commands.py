"""Every command, with odd text, sizes and dates, is applied or rejected and blocks nothing."""

import asyncio
import json
import os
import random

import msgspec
import pytest
from msgspec import inspect

from ari_common.errors import AriError
from ari_common.model.commands.core import Hide
from ari_common.model.commands.registry import COMMANDS
from ari_common.model.events.answers import Answer, CommandRejected
from ari_common.model.fields import field_names
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_common.runtime.command_consumer import CommandConsumer
from ari_common.runtime.service import despite_outages
from tests.support.rig import BONDI

SEED = int(os.environ.get("ODD_SEED", "0"))
OF_EACH = int(os.environ.get("ODD_COMMANDS", "8"))
TEXT = ["", " ", "\0", "a\0b", "\x1b[2J", "\n", "'; --", "%_\\", "<b>", "*.>", "../..", "\u202e"]
TEXT += ["\U0001f3e0" * 500, "\ufffe", "x" * 500, "x" * 20_000, "\u0663", "\u00b2", "9" * 30, "nan"]
NUMBERS = [0, -1, 1, 2**31, 10**9, 2**63 - 1, 2**63, 10**400, 0.5, 1e308, 1e-320]
TIMES = ["9999-12-31T23:59:59-23:59", "9999-12-31T23:59:59Z", "0001-01-01T00:00:00+23:59"]
TIMES += ["8999-12-31T23:59:59-23:59", "2030-02-30T00:00:00Z", "2100-01-01T00:00:00", 2**33]
ANYTHING = [*TEXT, *NUMBERS, *TIMES, None, True, [], {}, [["\0"]], {"\0": 1}, "\ud800"]


class Orders:
    """Goes by each command's own fields, so a new command is covered as it is added."""

    def __init__(self, rig, seed):
        self.chance = random.Random(seed)
        agencies = [agency.id for agency in rig.agencies()]
        agents = [agent.id for agency in rig.agencies() for agent in agency.agents]
        self.real = {"agent": agents, "agency": agencies, "suburb": [BONDI.id]}
        self.real |= dict.fromkeys(("id", "ids", "other"), agents + agencies)
        self.real |= {"budget": ["domain"], "keys": [f"agency:{id}" for id in agencies]}

    def bodies(self, name, kind):
        """A few that are wild, and the rest well enough formed to reach their handler."""
        fields = inspect.type_info(kind).fields
        tries = (self.body(fields) for _ in range(3000))
        yield from (next(tries) for _ in range(2))
        formed = (body for body in tries if is_well_formed(name, body))
        yield from (body for body, _ in zip(formed, range(OF_EACH - 2), strict=False))

    def body(self, fields):
        given = [field for field in fields if field.required or self.chance.random() < 0.4]
        return json.dumps({field.name: self.value(field.name, field.type) for field in given})

    def value(self, name, kind):
        pick = self.chance.choice
        match kind:
            case _ if self.chance.random() < 0.05:
                return pick(ANYTHING)
            case inspect.ListType() | inspect.VarTupleType():
                return [self.value(name, kind.item_type) for _ in range(pick([1, 2, 50]))]
            case inspect.TupleType():
                return [self.value(name, item) for item in kind.item_types]
            case _ if name in self.real and self.chance.random() < 0.7:
                return pick(self.real[name])
            case inspect.UnionType():
                return self.value(name, pick(kind.types))
            case inspect.DictType():
                names = field_names(pick([AgentProfile, AgencyProfile]))
                return {pick(names + TEXT[:4]): pick(ANYTHING)}
            case inspect.LiteralType():
                return pick(kind.values)
        odd = {inspect.StrType: TEXT, inspect.DateTimeType: TIMES, inspect.BoolType: [True, False]}
        odd |= {inspect.IntType: NUMBERS, inspect.FloatType: NUMBERS, inspect.NoneType: [None]}
        return pick(odd.get(type(kind), ANYTHING))


def is_well_formed(name, body):
    """By its types alone: what `parse` refuses beyond them is part of what is tested."""
    try:
        msgspec.json.decode(body, type=COMMANDS[name], strict=False)
    except ValueError:
        return False
    return True


async def test_every_odd_command_is_answered_and_the_next_run_ends(rig):
    await rig.start_sandbox(agencies=4, agents=8, listings=0)
    await rig.run()
    orders = Orders(rig, SEED)
    sent = [(name, body) for name, kind in COMMANDS.items() for body in orders.bodies(name, kind)]
    sent += [
        ("override", '{"suburb": "Bondi", "expires_at": "2999-01-01T00:00:00-23:59"}'),
        ("pin", '{"suburb": "bondi\\u0000"}'),
        ("override", '{"suburb": "Bondi", "expires_at": "9999-12-31T23:59:59-23:59"}'),
        ("pause", b"\xff\xfe"),
    ]
    for name, body in sent:
        await rig.publish(f"ari.commands.{name}", body)

    result = await asyncio.wait_for(rig.run(most_calls=10, export_max_loss=1), 50)

    answers = sorted(await rig.events(Answer), key=lambda answer: answer.command)
    assert [answer.name for answer in answers] == [name for name, _ in sent]
    assert [sent[a.command - 1] for a in answers if "A fault in ARI" in a.message] == []
    assert all(isinstance(answer, CommandRejected) for answer in answers[-3:])
    applied = {answer.name for answer in answers if not isinstance(answer, CommandRejected)}
    assert len(applied) >= 6, "too few reached their handlers to show anything"
    spoilt = {row["seq"] for row in await rig.query("select seq from quarantine")}
    assert [e.data[:400] for e in await rig.envelopes() if e.seq in spoilt] == []
    assert result.outcome == "completed"


async def test_a_value_that_postgres_refuses_is_no_outage(rig):
    async with rig.session() as context:

        async def handler(_):
            async with context.database.connection() as connection:
                await connection.execute("select $1::text", "\0")

        await rig.publish("ari.commands.hide", '{"agent": 1}')
        await CommandConsumer(context, "test", {Hide: handler}).step()
        with pytest.raises(AriError, match=r"planner stopped\. CharacterNotInRepertoire"):
            await despite_outages("planner", lambda: handler(None), patience=60)

    assert len(await rig.events(CommandRejected)) == 1
