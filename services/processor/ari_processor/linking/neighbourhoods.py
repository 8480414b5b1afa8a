"""Reads only the records that a change can reach, so that a week's file costs a week's work.

A judgement depends on the records that evidence or an earlier judgement connects to it, and on
those that share their keys. So judging such a neighbourhood gives what judging everything would.
"""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from ari_common.model.clusters import Pair
from ari_common.runtime.database import Connection, named_sql
from ari_processor.linking.evidence import Rules
from ari_processor.linking.judging import Earlier, Found, find

SQL = named_sql(__package__, "queries.sql")

# This bounds the memory when everything has changed.
_SEEDS_AT_A_TIME = 25_000

T = TypeVar("T", bound=Rules[Any])
# Makes a record from the columns of a row, unless it cannot be compared.
Read = Callable[..., Any]


@dataclass
class Neighbourhood(Generic[T]):
    """`ids` are the records to judge. The rules also hold all who share a key with them.

    Without a way to `read` more, they hold every record already.
    """

    connection: Connection
    kind: str
    rules: T
    read: Read | None = None
    ids: set[str] = field(default_factory=set)
    found: Found = field(default_factory=dict)
    earlier: dict[Pair, Earlier] = field(default_factory=dict)
    _keys: set[int] = field(default_factory=set)

    async def grow_from(self, seeds: set[str]) -> None:
        frontier = await self._reach(seeds)
        frontier |= self.rules.disturbed_by(seeds)
        while frontier := frontier - self.ids:
            frontier = await self._reach(frontier)

    async def _reach(self, ids: set[str]) -> set[str]:
        """Takes these in, and gives the records that evidence ties to them."""
        ids = await self._with_partners(ids)
        await self._load(ids)
        records = filter(None, map(self.rules.records.get, ids))
        if keys := {key for record in records for key in self.rules.sought(record)} - self._keys:
            self._keys |= keys
            await self._load(await self.connection.fetchval(SQL[f"{self.kind}_holding"], keys))
        found = await asyncio.to_thread(find, self.rules, ids)
        self.found |= found
        self.ids |= ids
        return {id for pair in found for id in pair}

    async def _with_partners(self, ids: set[str]) -> set[str]:
        ids, wave = set(ids), ids
        while wave:
            earlier = await judgements(self.connection, self.kind, wave)
            self.earlier |= earlier
            wave = {id for pair in earlier for id in pair} - ids - self.ids
            ids |= wave
        return ids

    async def _load(self, ids: Iterable[str]) -> None:
        if self.read and (missing := set(ids).difference(self.rules.records)):
            self.rules.add(await records(self.connection, self.kind, self.read, missing))


async def neighbourhoods(
    connection: Connection, kind: str, seeds: Sequence[str], rules: Callable[[], T], read: Read
) -> AsyncIterator[Neighbourhood[T]]:
    done: set[str] = set()
    for start in range(0, len(seeds), _SEEDS_AT_A_TIME):
        if some := set(seeds[start : start + _SEEDS_AT_A_TIME]) - done:
            neighbourhood = Neighbourhood(connection, kind, rules(), read)
            await neighbourhood.grow_from(some)
            done |= neighbourhood.ids
            yield neighbourhood


async def records(connection: Connection, query: str, read: Read, *args: Any) -> list[Any]:
    found, cursor = [], await connection.cursor(SQL[query], *args)
    while rows := await cursor.fetch(2000):
        found += [record for row in rows if (record := read(**row))]
    return found


async def judgements(
    connection: Connection, kind: str, ids: Collection[str]
) -> dict[Pair, Earlier]:
    """Equal tuples are shared, since there are few distinct ones and a great many judgements."""
    earlier, shared = {}, dict[Any, Any]()
    rows = await connection.fetch(SQL["judgements"], kind, ids)
    for first, second, relation, seq, is_ordered, *lists in rows:
        phrases = (shared.setdefault(tuple(words), tuple(words)) for words in lists)
        pair = sys.intern(first), sys.intern(second)
        earlier[pair] = Earlier(shared.setdefault(relation, relation), seq, is_ordered, *phrases)
    return earlier
