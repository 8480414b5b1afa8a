"""Where other pages name a person. Others wrote those words, so an erasure leaves them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from ari_common.model.entities import name_in
from ari_common.model.events.work import Json
from ari_common.model.names import person_name
from ari_common.runtime.database import Connection
from ari_processor.erasure.records import SQL
from ari_processor.linking.names import other_forms

_MARKS = re.compile("[\u0300-\u036f'\u2019]")
_POSSESSIVE = re.compile(r"['\u2019]s\b", re.IGNORECASE)
_NEVER = "(?!)"


class Names:
    """Every name that a person has had, whatever its case, accents and apostrophes."""

    def __init__(self, profiles: Iterable[Json]) -> None:
        whole, parts = set(), set()
        for profile in profiles:
            if written := re.findall(r"\w+", _plain(name_in(profile) or "")):
                whole.add(r"\W+".join(written))
            if name := person_name(profile):
                given = {*name.given, *other_forms(name.given[0])}
                # Up to two middle names or initials may come between.
                whole.add(rf"(?:{'|'.join(given)})\W+(?:\w+\W+){{0,2}}{name.family[-1]}")
                parts |= {*name.given, name.family[-1]}
        self._whole = re.compile(rf"\b(?:{'|'.join(whole) or _NEVER})\b", re.IGNORECASE)
        self._parts = parts

    def are_in(self, text: str, *, page_name: str, is_colleague: bool) -> bool:
        """A colleague may use one name alone. On a namesake's page, the name is their own."""
        if self._whole.search(text := _plain(text)):
            return not self._whole.fullmatch(_plain(page_name))
        if not is_colleague:
            return False
        words = {word.lower() for word in re.findall(r"\b[A-Z]\w+", text)}
        return bool((words & self._parts) - set(re.findall(r"\w+", _plain(page_name).lower())))


async def pages_naming(
    connection: Connection, records: Sequence[str], profiles: Sequence[Json]
) -> list[str]:
    """Such as "agency 12 (description)". They go in the log, so they hold no names."""
    names, found = Names(profiles), []
    async for row in connection.cursor(SQL["texts_of_others"], records, prefetch=500):
        if names.are_in(row["text"], page_name=row["name"], is_colleague=row["is_colleague"]):
            found.append(f"{row['kind']} {row['id']} ({row['field']})")
    return sorted(found)


def _plain(text: str) -> str:
    if text.isascii() and "'" not in text:
        return text
    return _MARKS.sub("", unicodedata.normalize("NFD", _POSSESSIVE.sub("", text)))
