"""Starts jobs. Starting one that is under way resumes it; starting a finished one is a new pass."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import islice
from pathlib import Path

import msgspec

from ari_common.errors import AriError
from ari_common.model.events import Event
from ari_common.model.events.permits import JobKind, JobStarted, ParcelsIndexed, Target
from ari_common.model.permits.names import county_key, fingerprint, safe_name
from ari_common.runtime.database import Connection
from ari_common.text import slugify
from ari_permits.catalog import Catalog
from ari_permits.parcel_file import read_parcels
from ari_permits.portals import ByDates, adapter_for
from ari_permits.routing import Router, parcel_key
from ari_permits.sql import SQL

_TARGETS_AN_EVENT = 400


@dataclass
class Index:
    """A job's targets, packed. Its `id` changes with them and with the policy that chose them."""

    id: str
    parts: list[bytes] = field(default_factory=list)
    states: Counter[str] = field(default_factory=Counter)
    by_portal: Counter[str] = field(default_factory=Counter)

    def add(self, targets: Iterable[Target]) -> None:
        rest = iter(targets)
        while part := list(islice(rest, _TARGETS_AN_EVENT)):
            self.id = fingerprint(self.id, part)
            self.parts.append(zlib.compress(msgspec.json.encode(part), 1))
            self.states.update(target.state for target in part)
            self.by_portal.update(target.portal for target in part if target.portal)

    def events(self, job: str, now: datetime) -> Iterator[ParcelsIndexed]:
        for part in self.parts:
            targets = msgspec.json.decode(zlib.decompress(part), type=list[Target])
            yield ParcelsIndexed(at=now, job=job, index=self.id, targets=targets)


@dataclass(frozen=True)
class Plan:
    start: JobStarted
    index: Index | None = None


def job_name(catalog: Catalog, kind: JobKind, detail: str = "") -> str:
    return f"{county_key(catalog.county)}-{kind}-{slugify(detail, max_length=80)}".rstrip("-")


def of_parcels(
    catalog: Catalog, kind: JobKind, job: str, targets: Iterable[Target], now: datetime
) -> Plan:
    policy, entries = catalog.eligibility.fingerprint, catalog.entries()
    index = Index(fingerprint(job, policy))
    index.add(targets)
    start = JobStarted(
        at=now,
        job=job,
        county=county_key(catalog.county),
        kind=kind,
        portals={
            name: entry.name for name, entry in entries.items() if entry.name in index.by_portal
        },
        index=index.id,
        policy=policy,
    )
    return Plan(start, index)


def of_probe(catalog: Catalog, targets: Iterable[Target], now: datetime) -> Plan:
    return of_parcels(catalog, "probe", job_name(catalog, "probe"), targets, now)


def of_survey(catalog: Catalog, places: Collection[str], now: datetime) -> Plan | None:
    """A probe of those jurisdictions' open-data layers, with no parcel. None if they have none."""
    portals: dict[str, str | None] = {
        name: entry.name
        for name, entry in catalog.entries().items()
        if name in places and adapter_for(entry.portal).is_layer
    }
    start = of_probe(catalog, [], now).start
    return Plan(msgspec.structs.replace(start, portals=portals)) if portals else None


def of_lookup(catalog: Catalog, target: Target, now: datetime) -> Plan:
    job = job_name(catalog, "lookup", safe_name(parcel_key(target.search) or ""))
    return of_parcels(catalog, "lookup", job, [target], now)


def of_file(catalog: Catalog, path: Path, encoding: str, refresh_days: int, now: datetime) -> Plan:
    router, job = Router(catalog), job_name(catalog, "harvest", path.stem)
    plan = of_parcels(catalog, "harvest", job, router.targets(read_parcels(path, encoding)), now)
    assert plan.index
    if set(plan.index.states) <= {"malformed"}:
        malformed = [t for event in islice(plan.index.events(job, now), 1) for t in event.targets]
        example = f" Line {malformed[0].line}: {malformed[0].reason}." if malformed else ""
        raise AriError(
            f"{path} has no parcel to fetch: {router.ineligible:,} not eligible, "
            f"{plan.index.states['malformed']:,} malformed.{example}"
        )
    fresh_since = now - timedelta(refresh_days) if refresh_days else None
    start = msgspec.structs.replace(
        plan.start, ineligible=router.ineligible, fresh_since=fresh_since
    )
    return Plan(start, plan.index)


def of_days(
    catalog: Catalog, first: date, last: date, details: bool, now: datetime, refresh_days: int = 30
) -> Plan:
    """A layer's days that were listed within `refresh_days` are only counted."""
    if first > last:
        raise AriError(f"The first day, {first}, is after the last, {last}.")
    portals = {
        name: entry.name
        for name, entry in catalog.entries().items()
        if ByDates in adapter_for(entry.portal).searches
    }
    if not portals:
        reasons = (f"\n{place}: {why}." for place, why in catalog.why_unsupported().items())
        raise AriError(
            f"No portal of {catalog.county} can be searched by date. Harvest by parcel."
            + "".join(reasons)
        )
    start = JobStarted(
        at=now,
        job=job_name(catalog, "backfill"),
        county=county_key(catalog.county),
        kind="backfill",
        portals={j.name: portals.get(j.name) for j in catalog.jurisdictions},
        details=details,
        fresh_since=now - timedelta(refresh_days) if refresh_days else None,
        first_day=first,
        last_day=last,
    )
    return Plan(start)


async def events_to_start(connection: Connection, plan: Plan) -> Iterator[Event] | None:
    """None if that very job is under way."""
    start, known = plan.start, await connection.fetchrow(SQL["job"], plan.start.job)
    same = ("index", "portals", "details", "first_day", "last_day")
    if known and not known["finished_at"] and all(known[f] == getattr(start, f) for f in same):
        return None

    def events() -> Iterator[Event]:
        if plan.index and not (known and known["index"] == plan.index.id):
            yield from plan.index.events(start.job, start.at)
        yield start

    return events()
