"""What happened: runs, calls, and the answers to commands."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from ari_common.model.events import Envelope
from ari_common.model.events.answers import Answer, CommandExplained, CommandRejected
from ari_common.model.events.directory import AgentCommandExplained, AgentErased
from ari_common.model.events.work import (
    Json,
    LeaseExpired,
    RunEnded,
    RunStarted,
    TokenClaimed,
    WorkSettled,
)
from ari_common.runtime.database import Connection
from ari_loader.sql import SQL
from ari_loader.table import Table


class Run(Struct):
    id: str
    seq: int
    command: str
    services: list[str]
    settings: Json
    started_at: datetime
    ended_at: datetime | None = None
    status: str | None = None
    reason: str | None = None


class Call(Struct):
    """Until its outcome says otherwise, a claimed token is taken to have been sent."""

    token: int
    run: str
    key: str
    kind: str
    budget: str
    at: datetime
    sent: bool = True
    state: str = "in_progress"
    endpoint: str | None = None
    status: int | None = None
    verdict: str | None = None
    attempt: int | None = None
    reason: str | None = None
    cost: int = 0

    def settle(self, event: WorkSettled | LeaseExpired) -> None:
        self.state, self.reason, self.attempt = event.state, event.reason, event.attempts or None
        if isinstance(event, WorkSettled):
            self.sent = bool(event.call and event.call.sent)
            if call := event.call:
                self.endpoint, self.status = call.endpoint, call.status
                self.verdict, self.cost = call.verdict, call.cost


class Reply(Struct):
    seq: int
    received: datetime
    name: str
    accepted: bool
    message: str
    candidates: list[str]
    at: datetime
    command: int
    event: Answer


class Explanation(Struct):
    received: datetime
    agent_id: str | None
    reason: str | None
    requester: str | None


RUNS = Table("runs", Run, "id")
CALLS = Table("calls", Call, "token")
ANSWERS = Table("answers", Reply, "seq")
EXPLANATIONS = Table("explanations", Explanation, "received")


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    await _project_runs(connection, envelopes)
    await _project_calls(connection, envelopes)
    await _project_commands(connection, envelopes)


async def _project_runs(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    ended = {r.event.run for r in envelopes if isinstance(r.event, RunEnded)}
    runs = {run.id: run for run in await RUNS.load(connection, ended)}
    for envelope in envelopes:
        match e := envelope.event:
            case RunStarted():
                runs[e.run] = Run(e.run, envelope.seq, e.command, e.services, e.settings, e.at)
            case RunEnded():
                run = runs[e.run]
                run.ended_at, run.status, run.reason = e.at, e.status, e.reason
    await RUNS.store(connection, runs.values())


async def _project_calls(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    steps = (TokenClaimed, WorkSettled, LeaseExpired)
    tokens = {envelope.event.token for envelope in envelopes if isinstance(envelope.event, steps)}
    calls = {call.token: call for call in await CALLS.load(connection, tokens)}
    loaded = set(calls)
    for envelope in envelopes:
        match e := envelope.event:
            case TokenClaimed():
                calls[e.token] = Call(e.token, e.run, e.key, e.key.split(":")[0], e.budget, e.at)
            case WorkSettled() | LeaseExpired():
                calls[e.token].settle(e)
    await CALLS.store(connection, calls.values(), loaded=loaded)


async def _project_commands(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    replies, explanations, erased = [], {}, []
    for envelope in envelopes:
        match e := envelope.event:
            case Answer():
                replies.append(_reply(envelope.seq, e))
            case CommandExplained() | AgentCommandExplained():
                agent = e.agent if isinstance(e, AgentCommandExplained) else None
                explanations[e.received] = Explanation(e.received, agent, e.reason, e.requester)
            case AgentErased():
                erased.append(e.agent)
    await ANSWERS.store(connection, replies)
    await EXPLANATIONS.store(connection, explanations.values())
    if erased:
        await connection.execute(SQL["forget_agents"], erased)


def _reply(seq: int, answer: Answer) -> Reply:
    return Reply(
        seq=seq,
        received=answer.received,
        name=answer.name,
        accepted=not isinstance(answer, CommandRejected),
        message=answer.message,
        candidates=answer.candidates if isinstance(answer, CommandRejected) else [],
        at=answer.at,
        command=answer.command,
        event=answer,
    )
