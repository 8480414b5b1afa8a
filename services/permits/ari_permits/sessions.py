"""One token's session with a portal."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version

import msgspec

from ari_common.errors import AriError
from ari_common.model.events.permits import PortalDeclared, Survey, portal_subject
from ari_common.model.permits.records import Permit
from ari_common.runtime.blobs import Blobs
from ari_common.runtime.outcomes import Outcome, misconfigured
from ari_common.runtime.service import SERVER_ERRORS, Context, is_outage
from ari_common.runtime.worker import Handler, Job, Stamp
from ari_permits import failures, pacing, storage
from ari_permits.portals import (
    Client,
    Detail,
    Listing,
    Portal,
    PortalError,
    Query,
    Trace,
    adapter_for,
)
from ari_permits.sql import SQL


class FactStamp(Stamp):
    portal: str
    job: str


@dataclass(frozen=True)
class PortalSession:
    context: Context
    job: Job
    county: str
    portal: Portal
    client: Client
    pacer: pacing.Pacer

    @property
    def name(self) -> str:
        return self.job.issued.budget

    @property
    def is_layer(self) -> bool:
        return adapter_for(self.portal).is_layer

    @property
    def stamp(self) -> FactStamp:
        return {**self.job.stamp, "portal": self.name, "job": self.job.issued.args["job"]}

    async def search(self, query: Query) -> Listing:
        return await self.client.search(self.portal, query, self._pace)

    async def search_for(self, hit: Permit) -> Listing:
        return await self.search(adapter_for(self.portal).query_for(hit))

    async def detail(self, hit: Permit) -> Detail:
        return await self.client.detail(self.portal, hit, self._pace)

    async def survey(self) -> tuple[Survey, Trace]:
        return await self.client.survey(self.portal, self.context.clock().date(), self._pace)

    async def unchanged(self, permits: Sequence[Permit]) -> set[str]:
        """The numbers of those that the tables have just so."""
        return await self._numbers("unchanged", self.name, permits, self.context.log.id)

    async def wrongly_linked(self, search: str, elsewhere: Sequence[str]) -> set[str]:
        """Those of the numbers that an earlier answer to the search took for the parcel's."""
        return await self._numbers("wrongly_linked", search, elsewhere) if elsewhere else set()

    async def _numbers(self, query: str, *args: object) -> set[str]:
        """Without the tables, none."""
        try:
            async with self.context.database.snapshot() as connection:
                rows = await connection.fetch(SQL[query], *args)
        except Exception as error:
            if not is_outage(error):
                raise
            return set()
        return {row["number"] for row in rows}

    async def keep(self, kind: str, id: str, trace: Trace) -> str:
        blobs = Blobs(self.context.log)
        return await storage.keep_pages(blobs, storage.raw_name(kind, id), trace.pages)

    async def failure(self, error: PortalError) -> Outcome:
        issued = self.job.issued
        outcome = failures.outcome_of(error, issued.kind, self.name, self.context.clock())
        if failures.stops_everyone(outcome):
            await self.pacer.halt_others()
        if error.trace.pages:
            await self.keep("failed", issued.key, error.trace)
        return outcome

    async def _pace(self) -> None:
        await self.pacer.wait_turn()
        # Once the lease is over, quota may have given this place under the cap to another.
        self.job.check()


class SessionFactory:
    """Makes handlers. A token keeps to one proxy, and the limits know nothing of proxies."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._cold = True

    def handler(self, act: Callable[[PortalSession], Awaitable[Outcome]]) -> Handler:
        async def handle(job: Job) -> Outcome:
            try:
                session = await self._open(job)
                try:
                    return await act(session)
                except PortalError as error:
                    return await session.failure(error)
                finally:
                    self._cold = False
            except AriError as error:
                # This installation cannot work with the portal, whichever parcel it is asked for.
                reason = f"{error} ARI tries again when it next starts."
                return misconfigured(job.issued.kind, reason)
            except pacing.Halted:
                return Outcome("blocked", reason="the portal told another session to stop")
            except SERVER_ERRORS as error:
                return Outcome("transient", reason=f"NATS did not answer: {type(error).__name__}")

        return handle

    async def _open(self, job: Job) -> PortalSession:
        log = self._context.log
        record = await log.last(portal_subject(job.issued.budget))
        declared = record and record.event
        assert isinstance(declared, PortalDeclared)
        portal = msgspec.convert(declared.entry, Portal)
        client = self._clients[job.token % len(self._clients)]

        def spacing() -> float:
            return max(declared.limits.spacing_seconds, client.crawl_delay(portal) or 0)

        pacer = pacing.Pacer(await pacing.open_store(log), portal.url(""), spacing, cold=self._cold)
        return PortalSession(self._context, job, declared.county, portal, client, pacer)

    @cached_property
    def _clients(self) -> list[Client]:
        settings = self._context.settings.permits
        about = "; ".join(filter(None, ["building-permit harvester", settings.contact]))
        clients = [
            Client(
                user_agent=f"ARI/{version('ari')} ({about})",
                proxy=proxy,
                timeout=settings.timeout,
                socrata_token=settings.socrata_token,
            )
            for proxy in settings.proxies or [None]
        ]
        for client in clients:
            self._context.resources.push_async_callback(client.close)
        return clients
