"""Chat completions, from OpenAI or any server that speaks its protocol."""

from typing import Annotated, Any

import openai
from msgspec import Meta, Struct

from ari_common.clock import Clock
from ari_common.model.events.work import Json
from ari_common.runtime.settings.model import ModelSettings
from ari_enricher import models
from ari_enricher.providers.base import Count, Provider, Reply, body_of, decoder

_DEFECTS = {"stop": None, "length": "cut_off", "content_filter": "refusal"}
# These refuse `max_tokens` for newer models, and other servers may know nothing else.
_OPENAIS_OWN = (".openai.com", ".azure.com")


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None


class _Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    usage: _Usage | None = None


class Client(Provider):
    endpoint = "chat/completions"
    status_error = openai.APIStatusError
    connection_error = openai.APIConnectionError

    def __init__(self, settings: ModelSettings, clock: Clock) -> None:
        super().__init__(settings, clock)
        sdk = openai.AsyncOpenAI(
            # Given no key, the SDK would send OPENAI_API_KEY to whatever server this is.
            api_key=settings.api_key.reveal() if settings.api_key else "none",
            base_url=settings.url or "https://api.openai.com/v1",
            max_retries=0,
            timeout=settings.timeout,
            http_client=self.http,
        )
        self._completions = sdk.chat.completions.with_streaming_response
        is_openai = sdk.base_url.host.endswith(_OPENAIS_OWN)
        self._limit: dict[str, Any] = {
            "max_completion_tokens" if is_openai else "max_tokens": models.max_tokens(settings)
        }

    async def write(self, system: str, prompt: str, schema: Json, worst_case: int) -> Reply:
        request = self._completions.create(
            model=self.model,
            messages=[{"role": "system", "content": system}, {"role": "user", "content": prompt}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "page", "schema": schema, "strict": True},
            },
            **self._limit,
        )
        completion = await self.exchange(body_of(request), decoder(_Completion), worst_case)
        choice, usage = completion.choices[0], completion.usage or _Usage()
        defect = _DEFECTS.get(choice.finish_reason or "", "malformed")
        return Reply(
            text=choice.message.content or "",
            defect="refusal" if choice.message.refusal else defect,
            input_tokens=usage.prompt_tokens,
            output_tokens=usage.completion_tokens,
        )
