"""What becomes of a model's reply: it is published, held for review, or discarded."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from ari_common import text
from ari_common.model.events import Event
from ari_common.model.events.content import (
    AgentTextHeld,
    AgentTextWritten,
    ModelAnswered,
    TextHeld,
    TextWritten,
    Writing,
)
from ari_common.model.facts import Facts, fingerprint, fingerprint_of_some
from ari_common.pages.grounding import check
from ari_common.pages.grounding.evidence import Evidence
from ari_common.runtime.worker import Stamp
from ari_enricher.needs import Need
from ari_enricher.providers.base import Reply

SHORTEST_TEXT, LONGEST_TEXT = 40, 2000
SCHEMA = {
    "type": "object",
    "properties": {"summary": {"type": "string"}},
    "required": ["summary"],
    "additionalProperties": False,
}
REJECTIONS = {
    "refusal": "the model refused",
    "cut_off": "the reply was cut off; see ARI_MODEL_MAX_TOKENS",
    "malformed": "the reply is not in the form that was asked for",
    "search_failed": "the web search failed",
    "length": f"the text is not {SHORTEST_TEXT} to {LONGEST_TEXT:,} characters long",
    "markup": "the text holds markup",
    "link": "the text holds a link or contact details",
    "outdated": "the page changed while its batch was running",
} | dict.fromkeys(
    ("figure", "period", "year", "award", "name"), "0.1.0 found it unsupported by the facts"
)
_FAULTS = {
    "link": re.compile(
        r"\w+://\S*|\bwww\.\S+|\S+@\S+|(?<!\w)@\w+|\b[\w-]+(?:\.[a-z]{2,})+\b"
        r"|(?:\+61|\(?\b0\d\)?|\b1[38]00)(?:[ -]?\d){6,}"
    ),
    "markup": re.compile(r"[<>{}\[\]`*]|^#|\b\w+_\w+\b", re.MULTILINE),
}


class Summary(Struct):
    summary: str


class Judgement(Struct, frozen=True):
    """With a `rejection` there are no events, since nothing of the reply is kept."""

    rejection: str | None
    events: list[Event] = []

    @property
    def is_held(self) -> bool:
        return any(isinstance(event, TextHeld | AgentTextHeld) for event in self.events)


def judge(reply: Reply, need: Need, stamp: Stamp, model: str, prompt_version: str) -> Judgement:
    prose = _prose(reply.text)
    if rejection := reply.defect or ("malformed" if prose is None else fault_in(prose, need.facts)):
        return Judgement(rejection)
    assert prose
    verdict = check(prose, need.facts)
    writing = Writing(
        text=prose,
        model=model,
        prompt_version=prompt_version,
        facts_fingerprint=fingerprint(need.facts),
        relies_on=verdict.relies_on,
        relied_fingerprint=fingerprint_of_some(need.facts, verdict.relies_on),
        accepted_by=None if verdict.unsupported else "check",
    )
    said: dict[str, Any] = {**stamp, "writing": writing, "sources": need.sources}
    said |= {"agent": need.agent} if need.agent else {"page": need.page}
    if verdict.unsupported:
        held = AgentTextHeld if need.agent else TextHeld
        return Judgement(None, [held(**said, unsupported=verdict.unsupported)])
    return Judgement(None, [(AgentTextWritten if need.agent else TextWritten)(**said)])


def fault_in(prose: str, facts: Facts) -> str | None:
    """Why no operator should be asked to approve it. Not even a bio may put a link in a text."""
    return next(_faults(prose, facts), None)


def bill(
    reply: Reply, judgement: Judgement, stamp: Stamp, work: str, model: str, cost: int
) -> ModelAnswered:
    return ModelAnswered(
        **stamp,
        work=work,
        model=model,
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
        searches=reply.searches,
        cost=cost,
        rejection=judgement.rejection,
        held=judgement.is_held,
    )


def _prose(body: str) -> str | None:
    try:
        summary = msgspec.json.decode(body, type=Summary).summary
    except (ValueError, RecursionError):
        return None
    lines = (text.one_line(line, LONGEST_TEXT + 1) for line in summary.splitlines())
    return "\n\n".join(filter(None, lines))


def _faults(prose: str, facts: Facts) -> Iterator[str]:
    if not SHORTEST_TEXT <= len(prose) <= LONGEST_TEXT:
        yield "length"
    # A name may look like a link, as @realty does.
    for name in Evidence(facts).names:
        if any(pattern.search(name) for pattern in _FAULTS.values()):
            prose = prose.replace(name, "name")
    yield from (fault for fault, pattern in _FAULTS.items() if pattern.search(prose))
