"""Runs each operation in a session of its own."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from ari_common.model.events.permits import Survey
from ari_common.model.permits.records import Permit
from ari_common.secrets import Secret
from ari_permits.portals.adapter import Detail, Listing, Query
from ari_permits.portals.config import Portal
from ari_permits.portals.errors import PortalError, Unsearchable
from ari_permits.portals.registry import adapter_for
from ari_permits.portals.trace import Pace, Trace

if TYPE_CHECKING:
    from ari_permits.portals.session import Session


class Client:
    """Shares connections, robots.txt and browsers among operations, which may run at once.

    `user_agent` should name ARI and a way to reach its operator. `timeout` is the seconds that
    one request may take. To use several proxies, make a client for each.
    """

    def __init__(
        self,
        *,
        user_agent: str,
        proxy: Secret | None = None,
        timeout: float = 60,
        socrata_token: Secret | None = None,
    ):
        from ari_permits.portals.session import Shared

        self._shared = Shared(user_agent, proxy, timeout, socrata_token)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._shared.close()

    async def search(self, portal: Portal, query: Query, pace: Pace) -> Listing:
        """Every search but `ByDates` is paged to its end."""
        adapter = adapter_for(portal)
        if type(query) not in adapter.searches:
            raise Unsearchable(f"{portal.vendor} has no search by {query.__struct_config__.tag}")
        async with self._session(portal, pace) as session:
            return replace(await adapter.search(session, query), trace=session.trace)

    async def detail(self, portal: Portal, hit: Permit, pace: Pace) -> Detail:
        """The hit needs only its `number`, though its `key` saves requests.

        A record that turns out to have no page comes back with `has_detail` false.
        """
        if not hit.has_detail:
            return Detail(hit, Trace())
        adapter = adapter_for(portal)
        async with self._session(portal, pace) as session:
            await adapter.fetch(session, hit)
            return Detail(adapter.extract(hit, session.trace.pages), session.trace)

    async def survey(self, portal: Portal, today: date, pace: Pace) -> tuple[Survey, Trace]:
        async with self._session(portal, pace) as session:
            return await adapter_for(portal).survey(session, today), session.trace

    def crawl_delay(self, portal: Portal) -> float | None:
        """The seconds between requests that robots.txt asks for, once an operation has read it.

        Keeping to it is the job of `Pace`, which may call this.
        """
        return self._shared.robots.crawl_delay(portal.base_url)

    @asynccontextmanager
    async def _session(self, portal: Portal, pace: Pace) -> AsyncIterator["Session"]:
        session = self._shared.session(portal.base_url, pace)
        try:
            yield session
        except PortalError as error:
            error.trace = session.trace
            raise
