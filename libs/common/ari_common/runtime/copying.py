"""A query's rows as columns, which is many times quicker than a Python object for each."""

import asyncio
from collections.abc import Collection
from typing import Any

import polars as pl

from ari_common.frames import Schema
from ari_common.runtime.database import Connection

_TYPES = {
    "bool": pl.Boolean,
    "date": pl.Date,
    "float8": pl.Float64,
    "int4": pl.Int64,
    "int8": pl.Int64,
}
_BYTES_AT_A_TIME = 8_000_000


async def version_of_table(connection: Connection, table: str) -> str:
    """Postgres stamps each row with the transaction that wrote it, so any write changes this."""
    query = f"""
        select row(min(tableoid), count(*), sum(xmin::text::bigint), (
            select log_id || version from checkpoint
        ))::text from {table}
    """
    return str(await connection.fetchval(query))


async def copy_out(
    connection: Connection, query: str, *args: Any, repeating: Collection[str] = ()
) -> pl.DataFrame:
    """Any other type than these is text. Ids, and text that is `repeating`, are categories."""
    schema: dict[str, Any] = {}
    for name, type in (await connection.prepare(query)).get_attributes():
        repeats = name in repeating or name == "id" or name.endswith("_id")
        schema[name] = _TYPES.get(type.name, pl.Categorical if repeats else pl.String)
    parts, unread = [], bytearray()

    def parse() -> None:
        parts.append(asyncio.ensure_future(asyncio.to_thread(_parsed, bytes(unread), schema)))
        unread.clear()

    async def take(whole_rows: bytes) -> None:
        unread.extend(whole_rows)
        if len(unread) > _BYTES_AT_A_TIME:
            parse()

    await connection.copy_from_query(query + "\n", *args, output=take, format="csv")
    parse()
    return pl.concat(await asyncio.gather(*parts))


def _parsed(csv: bytes, schema: Schema) -> pl.DataFrame:
    if not csv:
        return pl.DataFrame(schema=schema)
    flags = [name for name, type in schema.items() if type == pl.Boolean]
    written = {**schema, **dict.fromkeys(flags, pl.String)}
    return pl.read_csv(csv, has_header=False, schema=written).with_columns(pl.col(flags) == "t")
