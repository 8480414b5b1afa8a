"""Knows an erased person when Domain brings them under a new id."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import msgspec

from ari_common.model.profiles import AgentProfile
from ari_common.runtime.database import Database
from ari_common.runtime.service import SERVER_ERRORS
from ari_processor.linking.comparing import everyone_erased
from ari_processor.linking.fingerprints import Erasures, whereabouts
from ari_processor.sql import SQL

# From an agent's id and profile. The linker finds those who need more than that.
IsErased = Callable[[str, AgentProfile], bool]

_PATIENCE = 2


class KeptOut:
    """A harvest goes on while Postgres is down, with the erasures that it last read there."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._erasures = Erasures({})

    async def at(self, agency: str) -> IsErased:
        """Whoever is already listed there was left alone by the erasure, and is a namesake."""
        known: list[str] = []
        with suppress(*SERVER_ERRORS):
            async with asyncio.timeout(_PATIENCE), self._database.connection() as connection:
                known = await connection.fetchval(SQL["known_at"], agency)
                self._erasures = (await everyone_erased(connection)).erasures

        def check(id: str, profile: AgentProfile) -> bool:
            at = whereabouts([agency], [], [])
            return id not in known and bool(self._erasures.surely(msgspec.to_builtins(profile), at))

        return check
