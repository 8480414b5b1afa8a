"""REAXML's rule for every value: an absent element keeps it, and an empty one clears it.

`find`, `findall` and `findtext` run in C only for a bare tag. A path costs twenty times as much.
"""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from ari_common.model.events.work import Json
from ari_common.text import one_line
from ari_sources.files.values import problem
from ari_sources.reaxml.memo import Memo

Read = Callable[[str], object]
Noted = tuple[Json, list[str]]
"""Fields, and the notes that reading them gave."""

LINES: Memo[str | None, str] = Memo(lambda text: one_line(text or ""))
_WORDS: Memo[str, str] = Memo(lambda text: text.strip().lower())
_SHOWN = {"yes", "true", "1"}


def text_of(element: Element | None) -> str:
    return "" if element is None else LINES[element.text]


def word(element: Element | None, attribute: str) -> str:
    return "" if element is None else _WORDS[element.get(attribute, "")]


def inside(parent: Element, section: str, tag: str) -> Element | None:
    for each in parent.findall(section):
        if (found := each.find(tag)) is not None:
            return found
    return None


def first(parent: Element, *tags: str) -> Element | None:
    """The first that has text, or failing that the first that is there."""
    found: list[Element] = []
    for tag in tags:
        found += parent.findall(tag)
    for element in found:
        if LINES[element.text]:
            return element
    return found[0] if found else None


def hides(element: Element | None, attribute: str = "display") -> bool | None:
    """Anything but a plain yes hides it, since to show it wrongly is the worse mistake.

    None if it does not say, since silence must not lift what was hidden.
    """
    said = "" if element is None else _WORDS[element.get(attribute, "")]
    return said not in _SHOWN if said else None


def field(name: str, text: str | None, read: Read, notes: list[str]) -> Json:
    """The one field, or nothing if it is absent or cannot be read. `text` is from `findtext`."""
    fields, noted = _FIELDS[name, text, read]
    notes += noted
    return fields


def as_written(element: Element | None) -> str | None:
    """What `findtext` would give."""
    return None if element is None else element.text or ""


def _field(key: tuple[str, str | None, Read]) -> Noted:
    name, written, read = key
    if written is None:
        return {}, []
    text = one_line(written)
    try:
        return {name: read(text) if text else None}, []
    except ValueError as error:
        return {}, [problem(name.replace("_", " "), text, error)]


_FIELDS = Memo(_field)
