"""Pages a layer by its object ids, which rows that come and go do not shift, as they do offsets."""

import re
from collections.abc import AsyncGenerator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any
from urllib.parse import urlencode

from msgspec import Struct

from ari_common.errors import AriError
from ari_permits.layers.adapter import LayerAdapter, Page, decode
from ari_permits.layers.conditions import ALL, all_of
from ari_permits.layers.mapping import Column, Row
from ari_permits.portals.config import Portal
from ari_permits.portals.errors import UnknownPage
from ari_permits.portals.session import Session
from ari_permits.portals.trace import RawPage
from ari_permits.portals.values import zone_called
from ari_permits.vendors.arcgis import replies, times
from ari_permits.vendors.arcgis.replies import Count, Features, Ids, Layer

LONGEST_URL = 1_900
# Some databases take no longer list after IN.
MOST_IDS = 1_000

_ROWS = {"outFields": "*", "returnGeometry": "false"}


class Options(Struct, forbid_unknown_fields=True):
    fields: dict[str, str] = {}
    time_zone: str | None = None


class ArcGIS(LayerAdapter[Layer]):
    description = Layer
    numbers_a_search = 500

    def __init__(self, portal: Portal) -> None:
        super().__init__(portal)
        options = self.read_options(Options)
        self.chosen, self._time_zone = options.fields, zone_called(options.time_zone)
        if not re.search(r"/(Feature|Map)Server/\d+/?$", portal.base_url, re.IGNORECASE):
            raise AriError(f"{portal.base_url} must name a layer, and end like /FeatureServer/0.")

    async def describe(self, session: Session) -> Layer:
        page = await session.get("description", f"{self.portal.base_url.rstrip('/')}?f=json")
        return replies.read_layer(replies.check(page))

    def between(self, layer: Layer, column: Column, first: date, last: date) -> str:
        name, end = column.name, last + timedelta(1)
        if column.kind == "day":
            return f"{name} >= DATE '{first}' AND {name} < DATE '{end}'"

        read_in = times.clock_of(layer.zone_of(column)) if column.kind == "instant" else None

        def midnight(day: date, zone: tzinfo) -> str:
            return times.literal(datetime.combine(day, time(), zone), read_in)

        # As days are read: a midnight in UTC is that day, and any other time is local.
        local = layer.day_zone(column, self._zone(layer))
        return (
            f"{name} = {midnight(first, UTC)} OR ({name} >= {midnight(first, local)} "
            f"AND {name} < {midnight(end, local)} AND {name} <> {midnight(end, UTC)})"
        )

    async def count(self, session: Session, layer: Layer, where: str) -> int:
        page = await self._ask(session, layer, "count", where, returnCountOnly="true")
        return decode(page, Count).count

    async def pages(
        self, session: Session, layer: Layer, where: str, after: int | None
    ) -> AsyncGenerator[Page]:
        """A short page is not the end. An empty one that is not the end leaves the list of ids."""
        while layer.can_page:
            order = {"orderByFields": layer.id, "resultRecordCount": layer.page_size}
            page = await self._ask(
                session, layer, "rows", _beyond(layer, where, after), **_ROWS | order
            )
            rows, has_more = self._by_id(layer, page)
            if after is not None and any(id <= after for id in rows):
                raise UnknownPage("the layer repeats a page")
            if has_more and not rows:
                break
            after = max(rows) if has_more else None
            yield Page(list(rows.values()), after)
            if not has_more:
                return
        page = await self._ask(
            session, layer, "ids", _beyond(layer, where, after), returnIdsOnly="true"
        )
        ids, size = sorted(decode(page, Ids).object_ids or []), min(layer.page_size, MOST_IDS)
        for start in range(0, len(ids), size):
            some = ids[start : start + size]
            found = await self._with_ids(session, layer, where, some)
            yield Page(found, None if some[-1] == ids[-1] else some[-1])

    async def first_row(self, session: Session, layer: Layer, where: str, order: str) -> Row | None:
        if not layer.can_sort:
            return None
        one = {"resultRecordCount": 1} if layer.can_page else {}
        page = await self._ask(session, layer, "rows", where, orderByFields=order, **_ROWS, **one)
        return next(iter(self.rows_of(layer, page)), None)

    def rows_of(self, layer: Layer, page: RawPage) -> list[Row]:
        return list(self._by_id(layer, page)[0].values())

    async def _with_ids(
        self, session: Session, layer: Layer, where: str, ids: list[int]
    ) -> list[Row]:
        """An old server may cut a reply short without saying so."""
        found: dict[int, Row] = {}
        while missing := [id for id in ids if id not in found]:
            among = f"{layer.id} IN ({','.join(map(str, missing))})"
            page = await self._ask(session, layer, "rows", all_of(where, among), **_ROWS)
            rows, has_more = self._by_id(layer, page)
            if not rows.keys() <= set(missing) or (has_more and not rows):
                raise UnknownPage("the layer does not give the rows that are asked for")
            if not rows:
                break
            found |= rows
        return list(found.values())

    def _by_id(self, layer: Layer, page: RawPage) -> tuple[dict[int, Row], bool]:
        reply, zone, rows = decode(page, Features), self._zone(layer), {}
        for feature in reply.features:
            if not isinstance(id := feature.attributes.get(layer.id), int):
                raise UnknownPage(f"a row has no {layer.id}")
            rows[id] = replies.read_attributes(layer, feature.attributes, zone)
        return rows, reply.exceeded_transfer_limit

    async def _ask(
        self, session: Session, layer: Layer, name: str, where: str, **more: Any
    ) -> RawPage:
        url, form = self.portal.url("query"), {"where": where, "f": "json", **more}
        if layer.zone == times.UNKNOWN:
            form["timeReferenceUnknownClient"] = "true"
        if len(whole := f"{url}?{urlencode(form)}") <= LONGEST_URL:
            return replies.check(await session.get(name, whole))
        return replies.check(await session.post(name, url, {}, data=form))

    def _zone(self, layer: Layer) -> tzinfo:
        """The county's."""
        declared = None if layer.zone == times.UNKNOWN else layer.zone
        return self._time_zone or times.clock_of(declared or times.DEFAULT_ZONE)


def _beyond(layer: Layer, where: str, after: int | None) -> str:
    return all_of(where, ALL if after is None else f"{layer.id} > {after}")
