"""Finds a person or an agency from whatever an operator has in hand."""

import re
from urllib.parse import unquote, urlsplit

from ari_common import text
from ari_common.model import ids
from ari_common.model.events.work import Json
from ari_common.runtime.database import Connection
from ari_common.text import slugify
from ari_processor.sql import SQL


async def find(connection: Connection, asked: str) -> list[Json]:
    asked = text.one_line(asked).lower().removeprefix("mailto:")
    folder = re.search(r"(?:^|/)(agents|agencies)/", asked)
    words = slugify(asked.replace("'", "")).split("-")
    terms = list(filter(None, words)), asked, _id_in(asked), folder and folder[1]
    return [dict(row) for row in await connection.fetch(SQL["find"], *terms)]


async def unsure_pairs(connection: Connection) -> list[Json]:
    return [dict(row) for row in await connection.fetch(SQL["duplicates"])]


async def count_unsure_pairs(connection: Connection) -> int:
    return int(await connection.fetchval(SQL["count_duplicates"]))


def _id_in(asked: str) -> str | None:
    """Our slugs end in the id, and so do Domain's own page addresses."""
    if " " in asked or "@" in asked:
        return None
    path = unquote(urlsplit(asked).path if "[" not in asked else asked)
    ending = re.search(rf"(?:^|[-/])({ids.PATTERN})(?:\.json|\.html|/index\.html|/)?$", path)
    return ending[1] if ending else None
