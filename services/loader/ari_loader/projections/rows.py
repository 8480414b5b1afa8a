"""What the rows of agencies and of agents share."""

from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime
from typing import Generic, TypeVar

from msgspec import Struct

from ari_common.model.entities import LISTED, Entity, Statement, correction_slot, name_in, slug_of
from ari_common.model.events.work import Json
from ari_common.model.ids import domain_number
from ari_common.model.profiles import OPT_OUT_FIELDS, UNCOMPARED_FIELDS
from ari_common.model.sources import DOMAIN

_UNCOMPARED = frozenset(map(correction_slot, UNCOMPARED_FIELDS))


class Row(Struct, kw_only=True):
    id: str
    domain_id: int | None
    source: str
    status: str
    name: str | None
    slug: str | None
    former_slugs: list[str]
    profile: Json
    overrides: Json
    since: int
    last_event: int
    last_change: int
    standing: str
    listed_from: datetime | None
    imported_at: datetime | None
    blanked: Json
    suburb_ids: list[str]
    fetched_at: datetime | None
    updated_on: date | None
    digest: int = 0
    changed_on: date | None = None
    card_digest: int = 0
    card_changed_on: date | None = None

    def digests(self) -> tuple[int, int]:
        """Of what its own page shows, and of what other pages do."""
        raise NotImplementedError


E = TypeVar("E", bound=Entity)
R = TypeVar("R", bound=Row)


class Rows(Generic[E, R]):
    """Makes a row from its entity after each event, unless it can wait with the same result."""

    def __init__(self, loaded: list[R], make: Callable[[E], R]) -> None:
        self._rows = {row.id: row for row in loaded}
        self.loaded = set(self._rows)
        self._make = make
        self._waiting: dict[str, E] = {}

    def note(self, entity: E, day: date) -> None:
        old = self._rows.get(entity.id)
        # The day's later events cannot move a date that is already that day.
        if old is None or old.changed_on == old.card_changed_on == day:
            self._waiting[entity.id] = entity
        else:
            self._remake(entity, day)

    def forget(self, id: str) -> None:
        self._rows.pop(id, None)

    def end_day(self, day: date) -> None:
        for entity in self._waiting.values():
            self._remake(entity, day)
        self._waiting.clear()

    def __iter__(self) -> Iterator[R]:
        return iter(self._rows.values())

    def _remake(self, entity: E, day: date) -> None:
        old, row = self._rows.get(entity.id), self._make(entity)
        row.digest, row.card_digest = row.digests()
        row.changed_on = old.changed_on if old and old.digest == row.digest else day
        same_card = old is not None and old.card_digest == row.card_digest
        row.card_changed_on = old.card_changed_on if old and same_card else day
        self._rows[row.id] = row


def shared_columns(
    entity: Entity,
    profile: Json,
    fetched_at: datetime | None,
    imported: Statement | None,
    *,
    has_gone: bool,
) -> Json:
    """`imported` is what a file said, unless Domain has superseded it."""
    name, number = name_in(profile), domain_number(entity.id)
    slug = name and slug_of(name, entity.id)
    # A seed only stands in for Domain, which has not been asked yet.
    updated_at = imported.at if imported and not number else fetched_at
    is_mention = imported is not None and LISTED not in entity.statements
    return {
        "id": entity.id,
        "domain_id": number,
        "source": imported.source if imported else DOMAIN,
        "name": name,
        "slug": slug,
        "former_slugs": [other for other in entity.slugs if other != slug],
        "profile": profile,
        "overrides": _overrides(entity, profile),
        "since": entity.since,
        "last_event": _last_event(entity),
        "last_change": imported.unchanged_since if imported else 0,
        "standing": first_true({"retired": has_gone, "mentioned": is_mention}, "listed"),
        "listed_from": entity.listed_from,
        "imported_at": imported.at if imported else None,
        "blanked": entity.blanked,
        "suburb_ids": imported.suburbs if imported else [],
        "fetched_at": fetched_at,
        "updated_on": updated_at and updated_at.astimezone(UTC).date(),
    }


def _last_event(entity: Entity) -> int:
    """That the linker need look at."""
    events = (said.event for slot, said in entity.statements.items() if slot not in _UNCOMPARED)
    return max(events, default=0)


def _overrides(entity: Entity, profile: Json) -> Json:
    """What holds for its whole page, whatever other records say. A value of None blanks a field."""
    orders = dict.fromkeys(OPT_OUT_FIELDS & profile.keys(), 0)
    orders |= {name: said.order for name, said in entity.corrections().items() if said.fields}
    return {name: {"value": profile.get(name), "order": order} for name, order in orders.items()}


def first_true(conditions: dict[str, bool], otherwise: str) -> str:
    return next(filter(conditions.get, conditions), otherwise)
