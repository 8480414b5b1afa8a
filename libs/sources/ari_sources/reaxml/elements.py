"""REAXML's rule for every value: an absent element keeps it, and an empty one clears it."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from ari_common.model.events.work import Json
from ari_common.text import one_line
from ari_sources.files.values import problem


def text_of(element: Element | None) -> str:
    return "" if element is None else one_line(element.text or "")


def word(element: Element | None, attribute: str) -> str:
    return "" if element is None else element.get(attribute, "").strip().lower()


def first(parent: Element, *paths: str) -> Element | None:
    """The first that has text, or failing that the first that is there."""
    found = [element for path in paths for element in parent.iterfind(path)]
    return next(filter(text_of, found), found[0] if found else None)


def is_hidden(element: Element | None, attribute: str = "display") -> bool:
    """Anything but a plain yes hides it, since to show it wrongly is the worse mistake."""
    return word(element, attribute) not in ("", "yes", "true", "1")


def hiding(flag: str, *elements: Element | None) -> Json:
    """Nothing unless one of them has `display`, since silence must not lift what was hidden."""
    said = [is_hidden(element) for element in elements if word(element, "display")]
    return {flag: any(said)} if said else {}


def field(
    name: str, element: Element | None, read: Callable[[str], object], notes: list[str]
) -> Json:
    """The one field, or nothing if it is absent or cannot be read."""
    if element is None:
        return {}
    text = text_of(element)
    try:
        return {name: read(text) if text else None}
    except ValueError as error:
        notes.append(problem(name.replace("_", " "), text, error))
        return {}
