"""Keeps credentials out of logs, events and spans."""

import re
from typing import Any

REDACTED = "[redacted]"

# Shorter secrets would match ordinary words, and redacting those would corrupt the text.
_SHORTEST_FINDABLE = 8
_DOMAIN_CREDENTIAL = re.compile(r"\b(?:key|client|secret)_[0-9a-fA-F]{16,}")
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+(?=@)")
_known: set[str] = set()


class Secret:
    """A value that prints as `[redacted]`, and that `redact` finds in any text from then on."""

    def __init__(self, value: str) -> None:
        self._value = value
        if len(value) >= _SHORTEST_FINDABLE:
            _known.add(value)

    def reveal(self) -> str:
        return self._value

    @property
    def fits_a_header(self) -> bool:
        return self._value.isascii() and self._value.isprintable()

    def __repr__(self) -> str:
        return REDACTED


def without_known_secrets(text: str) -> str:
    # The longest first, or one that holds another would be left half shown.
    for secret in sorted(_known, key=len, reverse=True):
        text = text.replace(secret, REDACTED)
    return text


def redact(message: str) -> str:
    """The message without any known secret, nor anything shaped like one."""
    message = without_known_secrets(_URL_CREDENTIALS.sub(REDACTED, message))
    return _DOMAIN_CREDENTIAL.sub(REDACTED, message)


def redact_values(data: Any) -> Any:
    """Decoded JSON, with each string redacted alone. In its text, a match could span several."""
    if isinstance(data, dict):
        return {name: redact_values(value) for name, value in data.items()}
    if isinstance(data, list):
        return [redact_values(value) for value in data]
    return redact(data) if isinstance(data, str) else data
