"""Statements that something is not known, which are true only if it is not."""

from ari_common.pages.grounding.evidence import Evidence
from ari_common.pages.grounding.sentences import Sentence, phrase

DATA = "figures?|data|information|details?|statistics|numbers|counts?"

# What a text can say is not known, and the facts that must then be missing.
_UNKNOWN = {
    phrase(r"days|time"): ["median_days_on_market"],
    phrase(r"median(?! days| time| number)|prices?"): ["median_price"],
    phrase(r"sales(?! price)"): ["sales"],
    phrase(r"listings?"): ["for_sale", "for_rent"],
    phrase(r"rentals?|rent"): ["for_rent"],
    phrase(r"population"): ["population"],
    phrase(r"suburbs?"): ["suburbs"],
    phrase(r"bio|biography"): ["bio"],
    phrase(r"position|role|title"): ["position"],
}
_GIVEN = r"(?:available|known|given|shown|held|provided|calculated)"
_ABSENCE = phrase(
    r"(?:no|(?:(?:do|does) not|cannot) (?:yet |currently )?(?:have|hold|show|give|list|include))"
    rf"(?: (?!and\b|but\b|so\b|with\b)[a-z]+| ,){{0,7}}? (?:{DATA}|median|bio|biography)"
    r"(?:(?! (?:and|but|so)\b) [a-z]+)*"
    r"|(?:(?!and\b|but\b|so\b)[a-z]+ ){1,7}(?:is|are|was|were) "
    rf"(?:not (?:yet )?{_GIVEN}|unavailable|unknown)"
)


def true_ones(sentence: Sentence, evidence: Evidence) -> set[int]:
    found: set[int] = set()
    for tokens in sentence.find(_ABSENCE):
        words = sentence.between(tokens.start, tokens.stop)
        keys = [key for topic, keys in _UNKNOWN.items() if topic.search(words) for key in keys]
        if all(evidence.facts.get(key) in (None, []) for key in keys or ["sales", "for_sale"]):
            found |= set(tokens)
    return found
