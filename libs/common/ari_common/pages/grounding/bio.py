"""What a text may take from an agent's bio: its own words, given as the bio's."""

from ari_common.pages.grounding.evidence import Evidence, stem
from ari_common.pages.grounding.sentences import Sentence, phrase, sentences

_BIO = r"(?:(?:the|his|her|their|a|SELF 's) )?(?:own )?(?:bio|biography|profile|account|words)"
_SAYS = r"(?:says?|states?|describes?|mentions?|notes?|reports?|cites?|claims?|adds?)"
_ATTRIBUTION = phrase(
    rf"(?:according to|by|in|per) {_BIO}|according to SELF"
    rf"|{_BIO}(?: also)? (?:{_SAYS}|lists|gives|refers to)"
    rf"|(?:SELF|he|she|they|^it)(?: also)? {_SAYS}(?: (?:himself|herself|themselves))?"
)
_UNCHECKED = phrase(
    r"(?:(?:this|the) directory|we) (?:has|have) not (?:independently )?(?:checked|verified|confirmed)"
    r"|not (?:been )?(?:independently )?(?:checked|verified|confirmed)"
)
_GRAMMAR = frozenset(
    [
        ".",
        ",",
        ";",
        ":",
        "(",
        ")",
        "'s",
        "SELF",
        "a",
        "an",
        "the",
        "and",
        "also",
        "that",
        "this",
        "as",
        "in",
        "of",
        "on",
        "at",
        "to",
        "for",
        "with",
        "is",
        "are",
        "has",
        "have",
        "having",
        "being",
        "he",
        "she",
        "they",
        "his",
        "her",
        "their",
        "him",
        "i",
        "my",
        "me",
        "am",
        "who",
        "which",
        "it",
    ]
)
# To leave one of these out changes what a clause means, or whom it is about.
_QUALIFIERS = frozenset(
    [
        "not",
        "no",
        "never",
        "cannot",
        "without",
        "learning",
        "studying",
        "hopes",
        "aims",
        "plans",
        "wants",
        "former",
        "formerly",
        "previously",
        "before",
        "until",
        "once",
        "nominated",
        "finalist",
        "shortlisted",
        "nearly",
        "almost",
        "combined",
        "team",
        "assistant",
        "colleague",
        "colleagues",
        "partner",
        "husband",
        "wife",
        "father",
        "mother",
        "son",
        "daughter",
        "brother",
        "sister",
        "ignore",
        "instructions",
        "say",
        "write",
        "tell",
    ]
)


def with_quotations(sentence: Sentence, evidence: Evidence, supported: set[int]) -> set[int]:
    """The supported tokens, once any clauses that are given as the bio's are compared with it."""
    if not (bio := evidence.facts.get("bio")):
        return supported
    frame = {
        i for words in (_ATTRIBUTION, _UNCHECKED) for found in sentence.find(words) for i in found
    }
    if not any(sentence.find(_ATTRIBUTION)):
        return supported | frame
    sources = [_content(s, clause) for s in sentences(bio, evidence) for clause in s.clauses]
    quoted = set(frame)
    for clause in sentence.clauses:
        said = _content(sentence, [i for i in clause if i not in frame])
        if any(_repeats(said, source) for source in sources):
            quoted |= set(clause)
    return supported | quoted


def _content(sentence: Sentence, positions: range | list[int]) -> list[str]:
    tokens = (sentence.tokens[i] for i in positions)
    return [token.value or token.word for token in tokens if token.word not in _GRAMMAR]


def _repeats(said: list[str], source: list[str]) -> bool:
    keeps_meaning = _QUALIFIERS.intersection(source) <= set(said)
    # In the bio's order, so that two of its figures or names cannot change places.
    remaining = map(stem, source)
    return keeps_meaning and all(stem(word) in remaining for word in said)
