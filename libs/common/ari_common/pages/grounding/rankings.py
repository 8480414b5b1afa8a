"""Tests of what a sentence says about a suburb's busiest agencies."""

from ari_common.pages.grounding.evidence import Evidence, label
from ari_common.pages.grounding.numerals import amount
from ari_common.pages.grounding.sentences import Sentence


def is_first(sentence: Sentence, tokens: range, evidence: Evidence) -> bool:
    ranks, earlier = _ranks(sentence, evidence), sentence.words[: tokens.start]
    # In "A made 41 and B was the busiest", it is said of B alone.
    is_of_all = earlier.count("RECORD") < 2 or (
        "NUM" not in earlier and not {"were", "are"}.isdisjoint(earlier)
    )
    return bool(ranks) and is_of_all and ranks == list(range(len(ranks)))


def is_in_order(sentence: Sentence, _: range, evidence: Evidence) -> bool:
    ranks = _ranks(sentence, evidence)
    return len(ranks) > 1 and ranks == sorted(set(ranks))


def comes_next(sentence: Sentence, _: range, evidence: Evidence) -> bool:
    return _ranks(sentence, evidence) in ([1], [0, 1], [1, 2], [0, 1, 2])


def are_first(sentence: Sentence, tokens: range, evidence: Evidence) -> bool:
    """As in "the three busiest"."""
    count = amount(sentence.tokens[tokens.start].value)
    return len(_ranks(sentence, evidence)) in count and is_first(sentence, tokens, evidence)


def is_ranked(sentence: Sentence, _: range, evidence: Evidence) -> bool:
    return bool(_ranks(sentence, evidence))


def _ranks(sentence: Sentence, evidence: Evidence) -> list[int]:
    """How many others sold as much as each agency that is named, in the sentence's order."""
    ranked = [n for n in evidence.numbers if n.key == "sales" and n.fact == "busiest_agencies"]
    return [
        sum(other.value >= number.value for other in ranked) - 1
        for name in sentence.named("RECORD")
        for number in ranked
        if label(name) in number.groups[0]
    ]
