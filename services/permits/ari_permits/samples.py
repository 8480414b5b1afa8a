"""A few parcels ahead of the queue: one that somebody asked for, or a probe's sample."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from ari_common.errors import AriError
from ari_common.inventory import make_folder, writing_in
from ari_common.model.events.permits import JobStarted, Survey, Target
from ari_common.model.permits.names import portal_name
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.service import Context
from ari_common.text import one_line
from ari_permits import estimates
from ari_permits.catalog import Catalog, Jurisdiction, match_key
from ari_permits.parcel_file import ParcelRow
from ari_permits.routing import Router
from ari_permits.sql import SQL
from ari_permits.status import is_stale

COUNTY_PARCELS = 100_000


class Sampled(Struct):
    parcel: str
    jurisdiction: str
    portal: str
    search: str
    state: str
    permits: int | None
    reason: str | None


class Measure(Struct):
    portal: str
    sessions: int
    failures: int
    requests: int
    permits: int
    latency_ms: int | None
    bytes_per_permit: int | None
    requests_per_permit: float | None


class Layer(Struct):
    """An open-data portal. Without a `survey`, `reason` says why.

    `key` is the catalog's, and `seconds` is about what a whole backfill takes.
    """

    portal: str
    survey: Survey | None
    reason: str | None
    key: str = ""
    stale: bool = False
    seconds: int | None = None


class Findings(Struct):
    """There is an `estimate` only if every portal tried has shown a permit."""

    county: str
    at: datetime
    parcels: list[Sampled]
    portals: list[Measure]
    estimate: estimates.Estimate | None
    saved_to: Path
    layers: list[Layer] = []


def places_called(catalog: Catalog, name: str | None) -> list[Jurisdiction]:
    """With no name, all of them."""
    places = [j for j in catalog.jurisdictions if not name or match_key(j.name) == match_key(name)]
    if not places:
        raise AriError(f"The catalog has no jurisdiction {name}. It has {_names(catalog)}.")
    return places


def _names(catalog: Catalog) -> str:
    return ", ".join(place.name for place in catalog.jurisdictions)


def targets(
    catalog: Catalog, parcels: Sequence[str], jurisdiction: str | None, city: str, address: str
) -> list[Target]:
    """Whatever the policy says, since they were asked for by name."""
    places, names = places_called(catalog, jurisdiction), _names(catalog)
    router, found = Router(catalog), {}
    for line, parcel in enumerate(parcels, 1):
        row = ParcelRow(line, one_line(parcel), address=one_line(address), city=city)
        target = router.route(row, places[0] if len(places) == 1 else None)
        if target.state == "unrouted":
            raise AriError(f"Say where {parcel} is, with --city or --jurisdiction ({names}).")
        if target.state != "routed":
            raise AriError(f"{parcel} cannot be searched for: {target.reason}.")
        found[target.search] = target
    return list(found.values())


async def sampled(connection: Connection, job: str) -> list[Sampled]:
    return await fetch(connection, Sampled, SQL["targets"], job)


async def findings(context: Context, probe: JobStarted, county_parcels: int) -> Findings:
    """The county's parcels are taken to be shared among the portals as the sample's are."""
    job, county = probe.job, probe.county
    async with context.database.snapshot() as connection:
        sample = await sampled(connection, job)
        shares = Counter(parcel.portal for parcel in sample)
        measures = [await _measure(connection, job, portal, sample) for portal in shares]
        rates = await estimates.rates_of(connection, list(shares))
        layers = await _layers(connection, probe)
    parcels = {portal: round(county_parcels * n / len(sample)) for portal, n in shares.items()}
    estimate = estimates.estimate(rates, parcels, context.settings.permits)
    path = context.settings.home / "permits" / f"{county}-findings.json"
    is_sound = bool(measures) and all(measure.permits for measure in measures)
    found = Findings(
        county, context.clock(), sample, measures, estimate if is_sound else None, path, layers
    )
    _save(found)
    return found


def _save(found: Findings) -> None:
    make_folder(found.saved_to.parent)
    with writing_in(found.saved_to.parent) as files:
        files.adopt(name := found.saved_to.name, _holds_only_findings)
        files.draft(name).write_bytes(_as_json(found))


def _holds_only_findings(path: Path) -> bool:
    with suppress(msgspec.MsgspecError):
        data = path.read_bytes()
        return data == _as_json(
            msgspec.json.decode(data, type=Findings, dec_hook=lambda t, v: t(v))
        )
    return False


def _as_json(found: Findings) -> bytes:
    return msgspec.json.format(msgspec.json.encode(found, enc_hook=str)) + b"\n"


async def _layers(connection: Connection, probe: JobStarted) -> list[Layer]:
    layers = await fetch(connection, Layer, SQL["surveys"], probe.job)
    for layer in layers:
        layer.key = layer.portal.removeprefix(portal_name(probe.county, ""))
        if layer.survey:
            [rates] = await estimates.rates_of(connection, [layer.portal])
            layer.stale = is_stale(layer.survey.newest, probe.at.date())
            layer.seconds = round(layer.survey.requests * rates.seconds_a_request)
    return layers


async def _measure(connection: Connection, job: str, portal: str, sample: list[Sampled]) -> Measure:
    async def row(query: str) -> Counter[str]:
        rows = await connection.fetch(SQL[query], job)
        return Counter(next((dict(row) for row in rows if row["portal"] == portal), {}))

    effort, sessions = await row("effort"), await row("sessions")
    permits = sum(parcel.permits or 0 for parcel in sample if parcel.portal == portal)
    requests = effort["requests"]
    return Measure(
        portal=portal,
        sessions=sessions["sessions"],
        failures=sessions["failures"],
        requests=requests,
        permits=permits,
        latency_ms=round(effort["milliseconds"] / requests) if requests else None,
        bytes_per_permit=round(effort["bytes"] / permits) if permits else None,
        requests_per_permit=round(requests / permits, 2) if permits else None,
    )
