"""What the reporting commands read, and how they put it."""

from typing import Any

from ari_common.runtime.database import Connection, named_sql

SQL = named_sql(__package__, "queries.sql")

Row = dict[str, Any]


async def rows(connection: Connection, query: str, *args: object) -> list[Row]:
    return [dict(row) for row in await connection.fetch(SQL[query], *args)]
