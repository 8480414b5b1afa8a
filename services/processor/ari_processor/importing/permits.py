"""Compares a file's permits with those that are stored. What a harvest has read stays as it is."""

from collections.abc import Iterator, Sequence
from itertools import compress
from operator import not_

import msgspec
from msgspec import Struct

from ari_common.errors import AriError
from ari_common.model.events.imports import Tally
from ari_common.model.events.permits import PermitsListed
from ari_common.model.permits.names import permit_id, portal_name
from ari_common.model.permits.records import Permit, in_parts
from ari_common.runtime.database import Connection
from ari_processor.importing.comparison import SQL, Comparison, Outcome
from ari_processor.importing.report import PermitsRead
from ari_sources.files.reading import PermitRows

UNNAMED_PORTAL = "imported"

_PARTS = (
    "type", "status", "opened", "issued", "expires", "completed", "address", "parcel",
    "description", "valuation", "contractors",
)  # fmt: skip
_decode = msgspec.json.Decoder(Permit).decode


class _Stored(Struct, frozen=True):
    listed: str
    is_harvested: bool


async def compare(comparison: Comparison) -> Outcome:
    connection, staged = comparison.connection, comparison.staged
    report, county = staged.report, staged.request.county
    assert county
    portal, others = await _source_portal(connection, county, staged.request.portal)
    report.source, report.permits = portal, PermitsRead(county, others, list(_PARTS))
    tally = report.records["permit"] = Tally()
    has_permits, known = await connection.fetchval(SQL["has_permits"], portal), []
    for _, batch in staged.each(PermitRows):
        ids = [permit_id(portal, permit.number) for permit in batch.permits] if has_permits else []
        stored = {n: _Stored(*rest) for n, *rest in await connection.fetch(SQL["permits"], ids)}
        known.append(_no_news(batch.permits, stored, tally, report.permits))

    def events() -> Iterator[PermitsListed]:
        for (_, batch), are_known in zip(staged.each(PermitRows), known, strict=True):
            for part in in_parts(compress(batch.permits, map(not_, are_known))):
                yield PermitsListed(
                    **comparison.own, portal=portal, token=0, county=county, permits=part
                )

    return Outcome([], rows=events() if tally.new or tally.changed else ())


def _no_news(
    permits: Sequence[Permit], stored: dict[str, _Stored], tally: Tally, read: PermitsRead
) -> list[bool]:
    """Counts them all, and says of each whether it can be left out."""

    def is_known(permit: Permit) -> bool:
        if (old := stored.get(permit.number)) and old.is_harvested:
            read.harvested += 1
            return True
        return not tally.count(old and _decode(old.listed), permit)

    read.empty = [p for p in read.empty if all(getattr(x, p) in (None, ()) for x in permits)]
    return list(map(is_known, permits))


async def _source_portal(
    connection: Connection, county: str, key: str | None
) -> tuple[str, list[str]]:
    """So that a permit that is both imported and harvested is one permit.

    With it come the keys of the county's portals, if it is none of them.
    """
    prefix, unnamed = portal_name(county, ""), portal_name(county, UNNAMED_PORTAL)
    rows = await connection.fetch(SQL["county_portals"], county)
    known: dict[str, str] = {row["portal"]: row["vendor"] for row in rows}
    # Of the vendors, Accela is the one whose portal offers a file.
    accela = [name for name, vendor in known.items() if vendor == "accela"]
    if key:
        portal = portal_name(county, key.removeprefix(prefix))
    else:
        portal = accela[0] if accela else unnamed
    keys = [name.removeprefix(prefix) for name in known]
    if portal in known and (key or len(accela) == 1):
        return portal, []
    if not accela or portal == unnamed:
        return portal, keys
    if key and await connection.fetchval(SQL["has_permits"], portal):
        return portal, keys
    raise AriError(
        f"Say which portal the file is from: --portal {' or '.join(keys)}. For another, run "
        f"`ari permits probe` on it first, or give --portal {UNNAMED_PORTAL}."
    )
