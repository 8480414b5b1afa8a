"""How the origins of a page's fields are put."""

from ari import output
from ari_common.text import one_line
from ari_processor.explanation import Explanation


def describe(explanation: Explanation) -> None:
    output.say(f"{explanation.kind.title()} {explanation.id}: {explanation.status}\n", "bold")
    lines = [
        [label, one_line(str(claim.value), 60), claim.source, claim.at, str(claim.event)]
        for name, field in explanation.fields.items()
        for label, claim in [
            (name, field.chosen),
            *(("  beat" if field.chosen else f"{name} (outdated)", other) for other in field.beat),
        ]
        if claim
    ]
    output.table(["Field", "Value", "Source", "Time", "Event"], lines, empty="Nothing is held.")
    for link in explanation.links:
        why = "by an operator's order" if link.by_operator else ", ".join(link.reasons)
        doubts = f"; but {', '.join(link.doubts)}" if link.doubts else ""
        pair = (_named(id, explanation.records) for id in (link.first, link.second))
        output.say(f"\n{link.relation.title()}: {' and '.join(pair)}\n  {why}{doubts}")


def _named(id: str, sources: dict[str, str]) -> str:
    return f"{id} ({sources[id]})" if id in sources else id
