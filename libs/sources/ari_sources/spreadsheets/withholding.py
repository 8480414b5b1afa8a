"""Columns that say whether a sale's price or address may be shown.

They are known by what their headings mean, since one that went unread would publish a secret.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ari_sources.files import Table
from ari_sources.files.header import column_key

# These match a heading's key, which has no spaces.
_SECRET = "withh[eo]ld(?:ing)?|confidential(?:ity)?|suppress(?:ed|ion)?|redact(?:ed)?"
_HIDE = f"{_SECRET}|private(?:ly)?|privacy|hidden|hide|secret|restricted|masked|conceal(?:ed)?"
_SHOW = "display(?:ed)?|shown?|publish(?:ed|able)?|public(?:ation)?|disclos(?:ed?|ure)|visible"
_NOT = "(?:not?|non|dont|never|un|in(?=visible))(?:to|be|for|price|address)*"
_FILLER = "is|do|keep|can|ok|to|on|sale|sold|result|flag|yn|yesno|web|site|online|listing"
_VERB = re.compile(f"(?P<negated>{_NOT})?(?:(?P<hide>{_HIDE})|{_SHOW})")
_ONLY_A_VERB = re.compile(f"(?:{_FILLER})*(?:{_VERB.pattern}|nfp|dnp)(?:{_FILLER})*")
_PLAINLY_SECRET = re.compile(f"{_SECRET}|{_NOT}(?:{_SHOW})")
_OTHER_SECRETS = re.compile("note|comment|name|phone|mobile|mail|agent|buyer|tax|gst|date")
_OTHER_MEANINGS = re.compile("private(?:ly)?(?:sale|treaty|sold)|soldprivately|emailaddress")
_ADVERTISING = re.compile("text|guide|range|date")
_THINGS = {"price": re.compile("price"), "address": re.compile("address|street")}

_YES = ("y", "yes", "t", "true", "1", "1.0")
_NO = ("n", "no", "f", "false", "0", "0.0")


class Mark(NamedTuple):
    """A column about the price or the address. A yes in it either shows that, or hides it."""

    thing: str
    shows: bool

    @property
    def field(self) -> str:
        return f"{self.thing}_{'shown' if self.shows else 'withheld'}"


MARKS = {mark.field: mark for t in _THINGS for mark in (Mark(t, False), Mark(t, True))}


def marks_in(heading: str) -> list[Mark]:
    """One that names neither the price nor the address is about the price."""
    key = _OTHER_MEANINGS.sub("_", column_key(heading))
    verb = _VERB.search(key)
    shows = bool(verb and bool(verb["negated"]) == bool(verb["hide"]))
    if things := [thing for thing, pattern in _THINGS.items() if pattern.search(key)]:
        is_mark = verb and not (shows and _ADVERTISING.search(key))
        return [Mark(thing, shows) for thing in things if is_mark]
    is_secret = _PLAINLY_SECRET.search(key) and not _OTHER_SECRETS.search(key)
    return [Mark("price", shows)] if is_secret or _ONLY_A_VERB.fullmatch(key) else []


def with_marks(table: Table, choices: Mapping[str, str]) -> tuple[Table, dict[str, Mark]]:
    """The table with every such column read, and their fields. `--column FIELD=` turns one off."""
    unwanted = {column_key(field) for field, heading in choices.items() if not heading.strip()}
    marks = {field: mark for field, mark in MARKS.items() if field in table.columns}
    found, counts = {}, Counter(marks.values())
    for position, heading in table.unread_columns.items():
        for mark in marks_in(heading):
            if column_key(mark.field) not in unwanted:
                counts[mark] += 1
                field = mark.field + (f"_{counts[mark]}" if counts[mark] > 1 else "")
                marks[field], found[field] = mark, position
    return table.also_reading(found), marks


def hidden_by(cells: Iterable[tuple[Mark, str]], notes: list[str]) -> dict[str, bool]:
    """Whether each thing that the cells speak of is hidden.

    Only a plain answer shows it, since to show it wrongly is the worse mistake.
    """
    hidden: dict[str, bool] = {}
    for mark, text in cells:
        if answer := text.lower():
            is_shown = answer in (_YES if mark.shows else _NO)
            hidden[mark.thing] = hidden.get(mark.thing, False) or not is_shown
            if answer not in _YES + _NO:
                notes.append(f"{mark.field} is neither yes nor no, so the {mark.thing} is hidden")
    return hidden
