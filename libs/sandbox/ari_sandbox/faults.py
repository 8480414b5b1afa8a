"""Misbehaviour on demand."""

import asyncio
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(kw_only=True, eq=False)
class Fault:
    """What goes wrong with the requests whose decoded path and query match `path`.

    A request first waits for `gate`, then for `delay` seconds. Then `reset` drops the
    connection, or `status` and `body` replace the reply, or `rewrite` edits the normal reply's
    JSON. `headers` are laid over whichever reply is sent.
    """

    path: str = ""
    times: int | None = 1
    skip: int = 0
    status: int | None = None
    body: bytes | None = None
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0
    reset: bool = False
    gate: asyncio.Event | None = None
    rewrite: Callable[[Any], Any] | None = None
    fired: int = field(default=0, init=False)
    skipped: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        try:
            re.compile(self.path)
        except re.error as error:
            raise ValueError(f"path is not a regular expression: {error}") from error

    @property
    def replaces_reply(self) -> bool:
        return self.status is not None or self.body is not None

    def strikes(self, url: str) -> bool:
        """Count one request against this fault, and say whether it is hit."""
        if self.fired == self.times or not re.search(self.path, url):
            return False
        if self.skipped < self.skip:
            self.skipped += 1
            return False
        self.fired += 1
        return True


class Faults:
    """The faults in force. A request suffers at most one: the oldest that strikes it."""

    def __init__(self) -> None:
        self._faults: list[Fault] = []

    def __iter__(self) -> Iterator[Fault]:
        return iter(self._faults)

    def add(self, fault: Fault) -> Fault:
        self._faults.append(fault)
        return fault

    def clear(self) -> None:
        self._faults.clear()

    def strike(self, url: str) -> Fault | None:
        return next((fault for fault in self._faults if fault.strikes(url)), None)
