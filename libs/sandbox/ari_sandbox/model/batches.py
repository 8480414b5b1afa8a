"""Anthropic's Message Batches."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from aiohttp import web

from ari_sandbox.model import protocols
from ari_sandbox.replies import Json, json_reply
from ari_sandbox.standin import Clock

PATH = "/v1/messages/batches"


@dataclass
class Batch:
    id: str
    created_at: datetime
    results: list[Json]


@dataclass
class Batches:
    """A batch ends `takes` after it is made. `created` counts the deleted ones too."""

    clock: Clock
    answer: Callable[[Json], Json]
    takes: timedelta = timedelta(0)
    kept: dict[str, Batch] = field(default_factory=dict)
    created: int = 0

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post(PATH, self._create),
            web.get(PATH, self._list),
            web.get(PATH + "/{id}", self._retrieve),
            web.get(PATH + "/{id}/results", self._results),
            web.delete(PATH + "/{id}", self._delete),
        ]

    async def _create(self, request: web.Request) -> web.Response:
        entries = (await request.json()).get("requests") or []
        ids = {e.get("custom_id", "") for e in entries}
        if (
            not ids
            or len(ids) < len(entries)
            or not all(re.fullmatch(r"[\w-]{1,64}", i) for i in ids)
        ):
            return _error(400, "invalid_request_error", "Each request needs its own custom_id")
        self.created += 1
        # Backwards, since results come in any order.
        results = [self._result(entry) for entry in reversed(entries)]
        batch = Batch(f"msgbatch_{self.created}", self.clock(), results)
        self.kept[batch.id] = batch
        return json_reply(self._described(batch))

    async def _list(self, _: web.Request) -> web.Response:
        data = [self._described(batch) for batch in reversed(self.kept.values())]
        return json_reply({"data": data, "has_more": False})

    async def _retrieve(self, request: web.Request) -> web.Response:
        return json_reply(self._described(self._named(request)))

    async def _results(self, request: web.Request) -> web.Response:
        lines = (json.dumps(result) + "\n" for result in self._ended(request).results)
        return web.Response(text="".join(lines), content_type="application/x-jsonl")

    async def _delete(self, request: web.Request) -> web.Response:
        batch = self.kept.pop(self._ended(request).id)
        return json_reply({"id": batch.id, "type": "message_batch_deleted"})

    def _named(self, request: web.Request) -> Batch:
        if batch := self.kept.get(request.match_info["id"]):
            return batch
        raise web.HTTPNotFound

    def _ended(self, request: web.Request) -> Batch:
        if self._has_ended(batch := self._named(request)):
            return batch
        raise web.HTTPBadRequest(text="The batch has not ended")

    def _has_ended(self, batch: Batch) -> bool:
        return self.clock() >= batch.created_at + self.takes

    def _result(self, entry: Json) -> Json:
        if problem := protocols.fault_in("anthropic", entry["params"]):
            error = protocols.error("anthropic", "invalid_request_error", problem)
            result = {"type": "errored", "error": error}
        else:
            result = {"type": "succeeded", "message": self.answer(entry["params"])}
        return {"custom_id": entry["custom_id"], "result": result}

    def _described(self, batch: Batch) -> Json:
        ended = self._has_ended(batch)
        counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
        for line in batch.results:
            counts[line["result"]["type"] if ended else "processing"] += 1
        return {
            "id": batch.id,
            "type": "message_batch",
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": counts,
            "created_at": batch.created_at.isoformat(),
            "expires_at": (batch.created_at + timedelta(days=1)).isoformat(),
            "results_url": f"{PATH}/{batch.id}/results" if ended else None,
        }


def _error(status: int, kind: str, words: str) -> web.Response:
    return json_reply(protocols.error("anthropic", kind, words), status)
