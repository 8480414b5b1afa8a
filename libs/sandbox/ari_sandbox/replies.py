"""JSON replies."""

from collections.abc import Mapping
from typing import Any

import msgspec
from aiohttp import web

Json = dict[str, Any]


def json_reply(
    content: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> web.Response:
    return web.Response(
        body=msgspec.json.encode(content),
        status=status,
        headers=headers,
        content_type="application/json",
        charset="utf-8",
    )


def problem(
    status: int, title: str, detail: str, headers: Mapping[str, str] | None = None
) -> web.Response:
    return json_reply({"title": title, "status": status, "detail": detail}, status, headers)
