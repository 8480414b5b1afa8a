"""Shows a parcel that somebody asked for, and a probe's findings."""

import msgspec
from msgspec import Struct

from ari import output
from ari.permits.layers import describe_layer
from ari.permits.status import duration
from ari_common.model.permits.format import Permit
from ari_common.runtime.database import Connection
from ari_common.text import counted
from ari_exporter.permits.public import permits_by_search
from ari_permits.samples import Findings, Measure, sampled


class LookedUp(Struct):
    parcel: str
    jurisdiction: str
    state: str
    reason: str | None
    permits: list[Permit]


async def looked_up(connection: Connection, job: str) -> LookedUp:
    [it] = await sampled(connection, job)
    permits = (await permits_by_search(connection, [it.search]))[it.search]
    return LookedUp(it.parcel, it.jurisdiction, it.state, it.reason, permits)


def describe_lookup(found: LookedUp) -> None:
    if found.state == "done" or found.permits:
        count = counted(len(found.permits), "permit")
        output.say(f"{found.parcel}, {found.jurisdiction}: {count}", "bold")
    if found.permits:
        columns = ["number", "type", "status", "opened", "address"]
        output.records(map(msgspec.structs.asdict, found.permits), columns)
    if found.state == "done" and found.reason:
        output.say(f"Permits {found.reason}.", "yellow")


def describe_findings(found: Findings) -> None:
    for layer in found.layers:
        describe_layer(layer)
    if found.parcels:
        _describe_sample(found)
    output.say(f"Saved to {found.saved_to}")


def _describe_sample(found: Findings) -> None:
    as_dict = msgspec.structs.asdict
    columns = ["parcel", "jurisdiction", "state", "permits", "reason"]
    output.records(map(as_dict, found.parcels), columns)
    output.say()
    output.records(map(as_dict, found.portals), Measure.__struct_fields__)
    if estimate := found.estimate:
        output.say(
            f"\n{estimate.parcels:,} parcels like these: about {duration(estimate.hours * 3600)}, "
            f"{estimate.requests:,} requests, {estimate.gigabytes:,.1f} GB "
            f"and ${estimate.dollars:,.2f}.",
            "bold",
        )
        if estimate.needs_consent:
            output.say(
                "Such a harvest needs --yes. `ari permits parcel` fetches on demand instead."
            )
