"""Knows an erased person when Domain brings them under a new id."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import msgspec

from ari_common.model.erasure import fingerprints_to_check
from ari_common.model.profiles import AgentProfile
from ari_common.runtime.database import Database
from ari_common.runtime.service import SERVER_ERRORS
from ari_processor.sql import SQL

# From an agent's id and profile, and the name of their agency.
IsErased = Callable[[str, AgentProfile, str | None], bool]

_PATIENCE = 2


class KeptOut:
    """A harvest goes on while Postgres is down, with the erasures that it last read there."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._fingerprints: frozenset[str] = frozenset()

    async def at(self, agency: str) -> IsErased:
        """Whoever is already listed there was left alone by the erasure, and is a namesake."""
        known: list[str] = []
        with suppress(*SERVER_ERRORS):
            async with asyncio.timeout(_PATIENCE), self._database.connection() as connection:
                [(fingerprints, known)] = await connection.fetch(SQL["kept_out"], agency)
                self._fingerprints = frozenset(fingerprints)

        def check(id: str, profile: AgentProfile, agency_name: str | None) -> bool:
            if not self._fingerprints or id in known:
                return False
            prints = fingerprints_to_check(msgspec.to_builtins(profile), [agency], agency_name)
            return not self._fingerprints.isdisjoint(prints)

        return check
