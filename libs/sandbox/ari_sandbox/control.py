"""Routes that let someone outside the process read the record and set faults."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated

import msgspec
from aiohttp import web
from msgspec import Meta

from ari_sandbox.faults import Fault, Faults
from ari_sandbox.record import Call
from ari_sandbox.replies import Json, json_reply, problem

PREFIX = "/_sandbox/"

HeaderName = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9-]+\Z")]
HeaderValue = Annotated[str, Meta(pattern=r"\A[ -~]*\Z")]


class FaultOrder(msgspec.Struct, forbid_unknown_fields=True):
    """The fields of a fault that JSON can carry."""

    path: str = ""
    times: Annotated[int, Meta(ge=1)] | None = 1
    skip: Annotated[int, Meta(ge=0)] = 0
    status: Annotated[int, Meta(ge=200, le=599)] | None = None
    body: str | None = None
    headers: dict[HeaderName, HeaderValue] = {}
    delay: Annotated[float, Meta(ge=0)] = 0
    reset: bool = False

    def to_fault(self) -> Fault:
        fields = msgspec.structs.asdict(self)
        fields["body"] = None if self.body is None else self.body.encode()
        fault = Fault(**fields)
        if not (fault.replaces_reply or fault.headers or fault.delay or fault.reset):
            raise ValueError("a fault needs one of status, body, headers, delay and reset")
        return fault


@dataclass
class Control:
    calls: list[Call]
    faults: Faults

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(PREFIX + "requests", self.show_requests),
            web.post(PREFIX + "faults", self.add_fault),
            web.delete(PREFIX + "faults", self.clear_faults),
        ]

    async def show_requests(self, request: web.Request) -> web.Response:
        return json_reply(
            {
                "count": len(self.calls),
                "by_day": Counter(call.at.date().isoformat() for call in self.calls),
                "by_status": Counter(str(call.status or "unanswered") for call in self.calls),
                "requests": [_describe(call) for call in self.calls],
            }
        )

    async def add_fault(self, request: web.Request) -> web.Response:
        try:
            order = msgspec.json.decode(await request.read(), type=FaultOrder)
            self.faults.add(order.to_fault())
        except (msgspec.DecodeError, ValueError) as error:
            return problem(400, "Not a fault", str(error))
        return json_reply(order, 201)

    async def clear_faults(self, request: web.Request) -> web.Response:
        self.faults.clear()
        return web.Response(status=204)


def _describe(call: Call) -> Json:
    return {
        "method": call.method,
        "url": call.url,
        "body": call.body.decode(errors="replace"),
        "at": call.at,
        "status": call.status,
    }
