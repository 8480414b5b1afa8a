"""Finds a person or an agency from whatever an operator has in hand."""

import re
from urllib.parse import unquote, urlsplit

from ari.reports import Row, rows
from ari_common import text
from ari_common.runtime.database import Connection
from ari_common.text import slugify


async def find(connection: Connection, asked: str) -> list[Row]:
    asked = text.one_line(asked).lower().removeprefix("mailto:")
    folder = re.search(r"(?:^|/)(agents|agencies)/", asked)
    words = slugify(asked.replace("'", "")).split("-")
    return await rows(
        connection, "find", list(filter(None, words)), asked, _id_in(asked), folder and folder[1]
    )


def _id_in(asked: str) -> int | None:
    """Our slugs end in the id, and so do Domain's own page addresses."""
    if " " in asked or "@" in asked:
        return None
    path = unquote(urlsplit(asked).path if "[" not in asked else asked)
    ending = re.search(r"(?:^|[-/])([0-9]{1,18})(?:\.json|\.html|/index\.html|/)?$", path)
    return int(ending[1]) if ending else None
