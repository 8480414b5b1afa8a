"""Reads JSON in which any field may be absent, null, `""`, `{}` or of another type."""

import math
from contextlib import suppress
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from ari_common import text
from ari_common.model.ids import domain_number
from ari_common.secrets import Secret, without_known_secrets

_SYDNEY = ZoneInfo("Australia/Sydney")


class Fields:
    """Every getter gives a clean value of its type, or None."""

    def __init__(self, value: Any) -> None:
        self._values: dict[str, Any] = value if isinstance(value, dict) else {}

    def __getitem__(self, name: str) -> "Fields":
        return Fields(self._values.get(name))

    def array(self, name: str) -> list[Any] | None:
        value = self._values.get(name)
        return value if isinstance(value, list) else None

    def each(self, name: str) -> list["Fields"]:
        return [Fields(item) for item in self.array(name) or []]

    def text(self, name: str) -> str | None:
        value = self._string(name)
        return (text.one_line(value) or None) if value else None

    def first_text(self, name: str) -> str | None:
        return Fields({name: next(iter(self.array(name) or []), None)}).text(name)

    def word(self, name: str) -> str | None:
        """An enum's value in lower case, since its casing differs between endpoints."""
        return (self.text(name) or "").lower() or None

    def secret(self, name: str) -> Secret | None:
        value = self._values.get(name)
        return Secret(value) if isinstance(value, str) and value else None

    def prose(self, name: str) -> str | None:
        markup = self._string(name)
        return (text.prose(markup) or None) if markup else None

    def url(self, name: str) -> str | None:
        address = self._string(name)
        return text.web_url(address) if address else None

    def flag(self, name: str) -> bool | None:
        return {"true": True, "false": False}.get(str(self._values.get(name)).lower())

    def day(self, name: str) -> date | None:
        """Sydney's date for a time that has a zone. One without is local already."""
        written = self._string(name)
        with suppress(ValueError, OverflowError):
            if (moment := datetime.fromisoformat(written)).tzinfo:
                return moment.astimezone(_SYDNEY).date()
        with suppress(ValueError):
            return date.fromisoformat(written[:10])
        return None

    def number(self, name: str) -> float | None:
        value = self._values.get(name)
        if isinstance(value, str | int | float) and not isinstance(value, bool):
            with suppress(ValueError, OverflowError):
                return float(value) if math.isfinite(float(value)) else None
        return None

    def count(self, name: str) -> int | None:
        number = self.number(name)
        return round(number) if number is not None and 0 <= number < 2**53 else None

    def id(self, name: str) -> int | None:
        return domain_number(self._values.get(name))

    def _string(self, name: str) -> str:
        value = self._values.get(name)
        if isinstance(value, int) and not isinstance(value, bool):
            return str(value)
        return without_known_secrets(value) if isinstance(value, str) else ""
