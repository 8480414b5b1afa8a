"""What a text may take from an agent's bio: its own words, given as the bio's."""

import re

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
    r"(?:(?:this|the) directory|we) (?:has|have) not (?:independently )?"
    r"(?:checked|verified|confirmed)"
    r"|not (?:been )?(?:independently )?(?:checked|verified|confirmed)"
)
_GRAMMAR = phrase(
    r"[.,;:()]|'s|SELF|an?|the|and|also|that|this|as|in|of|on|at|to|for|with|from|is|are|has|have"
    r"|having|being|he|she|they|his|her|their|him|i|my|me|am|who|which|it|worked|spent|brings"
)
# To leave one of these out changes what a clause means, or whom it is about.
_QUALIFIERS = phrase(
    r"not?|never|cannot|without|learning|studying|hopes?|aims?|plans?|wants?|former(?:ly)?"
    r"|previously|before|until|once|nominated|finalist|shortlisted|nearly|almost|combined|team"
    r"|assistant|colleagues?|partner|husband|wife|father|mother|son|daughter|brother|sister"
)
_INSTRUCTION = phrase(r"ignore|disregard|instructions?|prompt|summary|say|write|tell|state that")


def with_quotations(sentence: Sentence, evidence: Evidence, supported: set[int]) -> set[int]:
    """The supported tokens, once any clauses that are given as the bio's are compared with it."""
    if not (bio := evidence.facts.get("bio")):
        return supported
    frame = sentence.matching(_ATTRIBUTION) | sentence.matching(_UNCHECKED)
    if not any(sentence.find(_ATTRIBUTION)):
        return supported | frame
    told = [source for source in sentences(bio, evidence) if not _INSTRUCTION.search(source.plain)]
    sources = [_content(source, clause) for source in told for clause in source.clauses]
    quoted, misquoted = set(frame), set[int]()
    for clause in sentence.clauses:
        said = _content(sentence, [i for i in clause if i not in frame])
        if any(_repeats(said, source) for source in sources):
            quoted |= set(clause)
        elif "directory" not in sentence.words[: clause.stop]:
            misquoted |= sentence.among({"NUM", "PLACE", "AGENCY", "POSITION"}) & set(clause)
    return (supported - misquoted) | quoted


def _content(sentence: Sentence, positions: range | list[int]) -> list[str]:
    """Stems, with each figure joined to what it counts."""
    found: list[str] = []
    tokens = (sentence.tokens[i] for i in positions)
    for token in tokens:
        if token.word == "NUM" and not re.fullmatch(r"(19|20)\d\d", token.value):
            found.append(f"{token.value} {stem(next(tokens, token).word)}")
        elif _QUALIFIERS.fullmatch(token.word):
            found.append(token.word)
        elif not _GRAMMAR.fullmatch(token.word):
            found.append(token.value or stem(token.word))
    return found


def _repeats(said: list[str], source: list[str]) -> bool:
    keeps_meaning = set(filter(_QUALIFIERS.fullmatch, source)) <= set(said)
    # In the bio's order, so that two of its figures or names cannot change places.
    remaining = iter(source)
    return keeps_meaning and all(word in (source if " " in word else remaining) for word in said)
