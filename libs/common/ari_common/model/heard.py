"""What a feed has said of a listing or an agent."""

from datetime import UTC, datetime
from typing import Self

from msgspec import Struct

from ari_common.model.events.imports import History
from ari_common.model.events.work import Json

_NEVER = datetime.min.replace(tzinfo=UTC)


class Heard(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Each field's newest value. Most were given `at` the last message, and the rest `earlier`."""

    values: Json = {}
    at: datetime = _NEVER
    earlier: dict[str, datetime] = {}

    @classmethod
    def of(cls, history: History) -> Self:
        last = max((at for at, _ in history.values()), default=_NEVER)
        earlier = {name: at for name, (at, _) in history.items() if at < last}
        return cls({name: value for name, (_, value) in history.items()}, last, earlier)

    @property
    def history(self) -> History:
        return {name: (self.time_of(name), value) for name, value in self.values.items()}

    def time_of(self, name: str) -> datetime:
        return self.earlier.get(name, self.at) if name in self.values else _NEVER

    def told(self, at: datetime, fields: Json) -> "Heard":
        """The newer value of each field wins, and `fields` win a tie."""
        if at < self.at:
            newer = {name: value for name, value in fields.items() if self.time_of(name) <= at}
            return Heard(self.values | newer, self.at, self.earlier | dict.fromkeys(newer, at))
        if not fields:
            return self
        times = ((name, self.time_of(name)) for name in self.values if name not in fields)
        return Heard(self.values | fields, at, {name: time for name, time in times if time < at})
