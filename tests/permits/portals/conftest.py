from contextlib import AsyncExitStack

import msgspec
import pytest

from ari_permits.portals import Client, Portal

USER_AGENT = "ARI/1.0 (+mailto:operator@example.com)"


class Visitor:
    """A client at one stand-in, which counts the times that it was made to wait its turn."""

    def __init__(self, client, site, portal):
        self.client, self.site, self.portal = client, site, portal
        self.county = site.county
        self.turns = 0

    async def pace(self):
        self.turns += 1

    async def search(self, query):
        return await self.client.search(self.portal, query, self.pace)

    async def detail(self, hit):
        return await self.client.detail(self.portal, hit, self.pace)


@pytest.fixture
async def visit():
    """Starts a stand-in. `entry` is laid over what the catalog says of it."""
    async with AsyncExitStack() as stack:

        async def start(site, *, timeout_seconds=60, proxy=None, socrata_token=None, **entry):
            await stack.enter_async_context(site.serving())
            client = Client(
                user_agent=USER_AGENT,
                timeout=timeout_seconds,
                proxy=proxy,
                socrata_token=socrata_token,
            )
            await stack.enter_async_context(client)
            return Visitor(client, site, msgspec.convert(site.catalog_entry | entry, Portal))

        yield start
