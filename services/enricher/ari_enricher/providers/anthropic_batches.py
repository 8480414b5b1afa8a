"""Anthropic's Message Batches API."""

from collections.abc import Container, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Any

import httpx2
from anthropic import APIStatusError
from msgspec import Meta, Struct

from ari_common.model.events.work import Json
from ari_common.runtime.outcomes import Unsuccessful
from ari_enricher.providers.anthropic_replies import Message, reply_of
from ari_enricher.providers.base import Reply, body_of, decoder

if TYPE_CHECKING:
    from ari_enricher.providers.anthropic_api import Client

_CLOCK_MARGIN = timedelta(minutes=1)


class _Batch(Struct):
    id: Annotated[str, Meta(pattern=r"^[\w-]{1,100}\Z")]
    processing_status: str
    created_at: Annotated[datetime, Meta(tz=True)]
    request_counts: dict[str, int]


class _Listing(Struct):
    data: list[_Batch]


class _Result(Struct):
    """Only one that succeeded has a message, and only that is billed."""

    message: Message | None = None


class _Line(Struct):
    custom_id: str
    result: _Result


class Batches:
    def __init__(self, client: "Client") -> None:
        self._client = client
        self._api = client.sdk.messages.batches.with_streaming_response

    async def create(
        self, prompts: Mapping[str, tuple[str, str]], schema: Json, worst_case: int
    ) -> str:
        """`prompts` has a system prompt and a request for each custom id."""
        requests: list[Any] = [
            {"custom_id": id, "params": self._client.writing(system, prompt, schema)}
            for id, (system, prompt) in prompts.items()
        ]
        created = body_of(self._api.create(requests=requests))
        return (await self._client.exchange(created, decoder(_Batch), worst_case)).id

    async def unclaimed(self, since: datetime, size: int, known: Container[str]) -> str | None:
        """A batch has no label, so one of ours is known only by its age and its size."""
        listing = await self._client.exchange(
            body_of(self._api.list(limit=100)), decoder(_Listing), 0
        )
        alike = (
            batch.id
            for batch in listing.data
            if batch.created_at >= since - _CLOCK_MARGIN
            and sum(batch.request_counts.values()) == size
        )
        return next((id for id in alike if id not in known), None)

    async def results(self, id: str) -> dict[str, Reply | None] | None:
        """By custom id. None while it runs, and empty if the provider no longer has it.

        A request that failed has None. One whose result cannot be read is left out.
        """
        try:
            batch = await self._client.exchange(body_of(self._api.retrieve(id)), decoder(_Batch), 0)
            if batch.processing_status != "ended":
                return None
            return await self._client.exchange(self._read(batch), dict, 0)
        except Unsuccessful as failure:
            if _is_gone(failure):
                return {}
            raise

    async def delete(self, id: str) -> None:
        try:
            await self._client.exchange(body_of(self._api.delete(id)), bytes, 0)
        except Unsuccessful as failure:
            if not _is_gone(failure):
                raise

    async def _read(self, batch: _Batch) -> dict[str, Reply | None]:
        replies: dict[str, Reply | None] = {}

        def take(text: bytes) -> None:
            with suppress(ValueError, RecursionError):
                line = decoder(_Line)(text)
                message = line.result.message
                replies[line.custom_id] = reply_of(message, ()) if message else None

        size = sum(batch.request_counts.values())
        reply = await self._client.http.send_for_lines(self._for_results(batch), take, most=size)
        if not reply.is_success:
            raise APIStatusError("refused", response=reply, body=None)
        if not replies:
            raise ValueError("no line is a result")
        return replies

    def _for_results(self, batch: _Batch) -> httpx2.Request:
        """Not to the batch's `results_url`, which could send our key to another host."""
        sdk = self._client.sdk
        url = sdk.base_url.join(f"v1/messages/batches/{batch.id}/results")
        given = {**sdk.default_headers, **sdk.auth_headers}
        headers = {name: value for name, value in given.items() if isinstance(value, str)}
        return self._client.http.build_request("GET", url, headers=headers)


def _is_gone(failure: Unsuccessful) -> bool:
    return bool(failure.outcome.call and failure.outcome.call.status == 404)
