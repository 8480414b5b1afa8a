"""Which part of the facts a clause is about, such as houses, one sale, or one agency."""

from ari_common.pages.grounding import vocabulary
from ari_common.pages.grounding.evidence import Evidence, Number, label
from ari_common.pages.grounding.sentences import Sentence, phrase

_REFERS_BACK = phrase(r"^(?:it|its|they|their|(?:the|that|this) (?:agency|office|property))")


def owns(number: Number, position: int, sentence: Sentence, evidence: Evidence) -> bool:
    """A figure belongs to the group that its clause names, or else to the last one named."""
    clauses = [clause for clause in sentence.clauses if clause.start <= position]
    named = [_carried(sentence, evidence), *(_labels(c, sentence, evidence) for c in clauses)]
    nearest = next(filter(None, reversed(named)), set())
    so_far = set[str]().union(*named)
    return nearest <= number.labels and all(group & so_far for group in number.groups)


def named(sentence: Sentence, evidence: Evidence) -> set[int]:
    """The words that name a group by its key."""
    words = enumerate(sentence.words)
    return {i for i, word in words if word.islower() and label(word) in evidence.labels}


def mismatched(sentence: Sentence, evidence: Evidence) -> set[int]:
    """Values of different records in one clause: one sale's address and another's date."""
    found: set[int] = set()
    for clause in sentence.clauses:
        said = _labels(clause, sentence, evidence)
        if not any(said <= number.labels for number in evidence.numbers):
            found |= {i for i in clause if sentence.words[i] == "VALUE"}
    return found


def _carried(sentence: Sentence, evidence: Evidence) -> set[str]:
    earlier = sentence.previous
    if not earlier or not _REFERS_BACK.search(sentence.plain):
        return set()
    return _labels(range(len(earlier.words)), earlier, evidence) or _carried(earlier, evidence)


def _labels(clause: range, sentence: Sentence, evidence: Evidence) -> set[str]:
    # A key such as `main_suburb` must not claim every clause that has one of its words.
    said = {
        label(token.value or token.word)
        for token in sentence.tokens[clause.start : clause.stop]
        if token.word in ("RECORD", "VALUE", "PLACE") or token.word not in vocabulary.NEUTRAL
        if token.word != "NUM" and (token.word != "PLACE" or "SELF" not in sentence.words)
    }
    return said & evidence.labels
