"""Stand-ins for an S3-compatible store and for a site's build hook."""

import hashlib
from dataclasses import dataclass, field
from html import escape
from xml.etree import ElementTree

from aiohttp import web

from ari_sandbox.standin import StandIn

KEYS_IN_A_REPLY = 10


@dataclass(kw_only=True, eq=False)
class Receivers(StandIn):
    """`history` has each write in order, as an action and a key."""

    objects: dict = field(default_factory=dict)
    history: list = field(default_factory=list)

    def routes(self):
        return [
            web.post("/hooks/{token}", self._hook),
            web.get("/site", self._list),
            web.post("/site", self._delete),
            web.put("/site/{key:.+}", self._put),
        ]

    async def _hook(self, request):
        self.history.append(("hook", (await request.json())["digest"]))
        return web.Response(status=204)

    async def _list(self, request):
        after, prefix = request.query.get("continuation-token", ""), request.query["prefix"]
        keys = sorted(key for key in self.objects if key.startswith(prefix) and key > after)
        shown, more = keys[:KEYS_IN_A_REPLY], len(keys) > KEYS_IN_A_REPLY
        parts = [
            f"<Contents><Key>{escape(key)}</Key>"
            f'<ETag>"{hashlib.md5(self.objects[key]).hexdigest()}"</ETag></Contents>'
            for key in shown
        ]
        parts.append(f"<IsTruncated>{str(more).lower()}</IsTruncated>")
        if more:
            parts.append(f"<NextContinuationToken>{shown[-1]}</NextContinuationToken>")
        return web.Response(text=f"<ListBucketResult>{''.join(parts)}</ListBucketResult>")

    async def _put(self, request):
        self.objects[request.match_info["key"]] = await request.read()
        self.history.append(("put", request.match_info["key"]))
        return web.Response()

    async def _delete(self, request):
        for key in ElementTree.fromstring(await request.read()).iterfind(".//{*}Key"):
            del self.objects[key.text]
            self.history.append(("delete", key.text))
        return web.Response(text="<DeleteResult/>")
