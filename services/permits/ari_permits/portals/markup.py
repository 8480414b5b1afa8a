"""Reads tables, forms and text out of HTML that is seldom well formed."""

from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ari_common.text import LONGEST_PROSE, one_line, prose

Html = LexborHTMLParser | LexborNode

_BUTTONS = ("submit", "button", "image", "reset", "file")


def parse(markup: str) -> LexborHTMLParser:
    page = LexborHTMLParser(markup)
    for link in page.css("[data-cfemail]"):
        link.replace_with("[email protected]")
    return page


def text(node: LexborNode | None) -> str:
    return one_line(node.text(separator=" "), LONGEST_PROSE) if node else ""


def text_at(page: Html, selector: str) -> str:
    return text(page.css_first(selector))


def attribute(node: LexborNode | None, name: str) -> str:
    return (node.attributes.get(name) or "") if node else ""


def lines(node: LexborNode) -> list[str]:
    """The text as a browser breaks it, less the asterisk that marks a primary entry."""
    markup = " ".join((node.inner_html or "").split())
    found = (line.removesuffix("*").strip() for line in prose(markup).split("\n\n"))
    return [line for line in found if line]


def following(node: LexborNode) -> LexborNode | None:
    sibling = node.next
    while sibling and not sibling.is_element_node:
        sibling = sibling.next
    return sibling


def cells(row: LexborNode) -> list[LexborNode]:
    """The row's own cells, and not those of tables inside them."""
    return [child for child in row.iter() if child.tag in ("td", "th")]


def form_fields(form: LexborNode) -> dict[str, str]:
    """What a browser would submit, without any button."""
    fields = {}
    for control in form.css("input[name], select[name], textarea[name]"):
        kind, present = attribute(control, "type").lower(), control.attributes
        if kind in _BUTTONS or "disabled" in present:
            continue
        if kind not in ("radio", "checkbox") or "checked" in present:
            fields[attribute(control, "name")] = _value(control)
    return fields


def offered(form: Html, name: str, wanted: str, standard: Callable[[str], str]) -> str:
    """The form's own value for `wanted`, or none. A list offers its options, and a box anything."""
    menu = next((it for it in form.css("select") if attribute(it, "name") == name), None)
    if menu is None or not wanted:
        return wanted
    values = {
        attribute(option, "value")
        for option in menu.css("option")
        if wanted in (standard(attribute(option, "value")), standard(text(option)))
    }
    # With two spellings on offer, either would hide the records that have the other.
    return values.pop() if len(values) == 1 else ""


def _value(control: LexborNode) -> str:
    if control.tag == "select":
        chosen = control.css_first("option[selected]") or control.css_first("option")
        return attribute(chosen, "value")
    if control.tag == "textarea":
        return control.text()
    return attribute(control, "value") or ("on" if "checked" in control.attributes else "")
