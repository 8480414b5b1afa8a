"""Checks that a text rests on its facts. A word is unsupported until some rule accounts for it.

It may be neutral, a name or a figure that the facts give in that role, a word that goes with such a
figure, part of a claim that the facts bear out, advice or a caveat, or quoted from the bio.
"""

from collections.abc import Iterator

from msgspec import Struct

from ari_common.model.events.content import Span
from ari_common.model.facts import Facts
from ari_common.pages.grounding import asides, bio, claims, figures, groups, vocabulary
from ari_common.pages.grounding.evidence import Evidence
from ari_common.pages.grounding.sentences import Sentence, sentences


class Verdict(Struct, frozen=True):
    """`relies_on` names the facts that the text may rest on. In doubt, a fact is among them."""

    unsupported: list[Span]
    relies_on: list[str]


def check(text: str, facts: Facts) -> Verdict:
    evidence, spans, used = Evidence(facts), list[Span](), set[str]()
    for sentence in sentences(text, evidence):
        reading = figures.read(sentence, evidence)
        spans += (sentence.tokens[i].span for i in _unsupported(sentence, reading, evidence))
        used |= reading.facts | evidence.mentioned(sentence.plain, sentence.values)
    relies_on = [name for name in facts if name in used or name not in evidence.numeric]
    return Verdict(list(_joined(spans, text)), relies_on)


def _unsupported(sentence: Sentence, reading: figures.Reading, evidence: Evidence) -> list[int]:
    supported = sentence.among(vocabulary.NEUTRAL | vocabulary.OF_A_KIND[evidence.kind])
    supported |= reading.supported | groups.named(sentence, evidence)
    supported |= claims.borne_out(sentence, evidence) | asides.supported(sentence, evidence)
    supported -= reading.wrong | figures.unfounded_topics(sentence, reading, evidence)
    supported -= claims.misleading(sentence, evidence) | groups.mismatched(sentence, evidence)
    supported = bio.with_quotations(sentence, evidence, supported)
    return [i for i in range(len(sentence.tokens)) if i not in supported]


def _joined(spans: list[Span], text: str) -> Iterator[Span]:
    """Neighbouring words become one span."""
    while spans:
        (start, end), *spans = spans
        while spans and text[end : spans[0][0]] in ("", " ", "-"):
            (_, end), *spans = spans
        yield start, end
