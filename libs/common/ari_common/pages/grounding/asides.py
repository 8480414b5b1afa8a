"""Words that are not about the subject: advice, caveats, and what is not known."""

import re
from functools import cache

from ari_common.pages.grounding import absences, vocabulary
from ari_common.pages.grounding.absences import DATA
from ari_common.pages.grounding.evidence import Evidence
from ari_common.pages.grounding.sentences import Sentence, phrase

_READER = "owners|homeowners|sellers|vendors|buyers|landlords|tenants|renters|someone|those|people"
_SOURCE = (
    rf"(?:{DATA}|directory|records?|page|list|totals?|medians?|volumes?|results|tally|number"
    r"|that|this|these|which|they|it)(?: (?!SELF|he\b|she\b|and\b|but\b)[A-Za-z']+){0,4}?"
)
_COVER = (
    r"(?:includ|show|tell|cover|reflect|captur|measur|indicat|say|reveal|represent|describ"
    r"|predict|guarantee|giv|list|record|count|explain)(?:e|s|es|ed|n|en)?"
)
_UNMEASURED = (
    r"(?:all|every|everything|complete|full|whole|how|whether|what|which|fees?|commissions?"
    r"|service|quality|satisfaction|future|individual|particular)"
)
_ADVISE = r"(?:ask|compare|check|confirm|contact|speak|talk|interview)"
_REST = r"(?:(?! (?:so|but|because|since|though|although|while|;|:|\S+ (?:is|has|was) an?)\s) \S+)*"
# Each opens an aside, which runs on to the end of its thought.
_CAVEATS = (
    rf"(?:past )?{_SOURCE} (?:(?:do|does|will|can|is|are) not|cannot)(?: necessarily)?"
    rf"(?: an?)? {_COVER}(?=(?: [a-z']+){{0,4}} {_UNMEASURED}\b)",
    rf"(?:{_SOURCE} |(?:and|so|but) )(?:may|might) not(?: have| be| been)* {_COVER}",
    r"(?:an? )?(?:high(?:er)?|large[r]?|more) (?:\S+ ){1,3}(?:does|do) not (?:necessarily )?mean",
    r"(?:which|that|this) (?:is|does) not (?:the same as|(?:necessarily )?mean)",
    r"(?:these|they) are (?:only )?(?:the sales|those)(?: that)? (?:the|this) directory knows",
    rf"{_SOURCE} (?:says?|tells?(?: you| us)?|reveals?|shows?) (?:nothing|little) (?:about|of)",
    rf"{_SOURCE} (?:{_COVER} only|only {_COVER}|(?:is|are) (?:limited to|only those|based only))",
    r"(?:results|figures|prices) (?:will|may|can) (?:vary|differ)|individual (?=results)\S+",
    r"(?:is|are|as) (?:only |just )?a (?:rough )?(?:guide|starting point)(?: only)?",
    r"(?:is|are) no guarantee|nothing here (?:measures|shows|says)",
    r"not (?:necessarily )?(?:all|every)(?= sales? (?:made|that|may|will|is recorded))",
    rf"(?:no|not (?:have|hold)(?: any)?) (?:{DATA})(?: here)? (?:on|about) (?:fees|service)",
)
_ADVICE = (
    rf"(?:^|(?<=, )|(?<=so )|(?<=; ))(?:please )?(?:{_ADVISE}|consider (?:ask|speak|contact)ing)",
    r"(?:should|can|could|may|might|worth|sensible|wise)(?: (?:wish|want|like))?(?: to)?"
    rf"(?: also| still)? (?:{_ADVISE}|asking|comparing|checking|speaking|contacting)",
    rf"(?:treat|read|use) (?:it|them|this|(?:the|these) (?:\S+ )?(?:{DATA}|median))",
    rf"(?:{DATA}|median) should be (?:read|treated)",
)
_ADDRESS = (
    r"(?:(?:may|might|could|would) (?:suit|interest|appeal to)|suits"
    r"|(?:is|(?:may|might|could) be) (?:an? )?"
    rf"(?:suited|suitable|relevant|of interest|option|fit) (?:to|for))(?= (?:\S+ )?(?:{_READER}))",
    r"(?:may|might|could|can)(?: (?:wish|want) to)? consider(?! other)",
    r"(?:will|can) find|should note",
    r"(?:may|might) find (?:SELF|it|this agen\w+) "
    r"(?:relevant|suitable|an? (?:good )?(?:fit|option))",
    r"(?:is|as|(?:may|could) be) (?:NUM|an) (?:agent|agency|option) to (?:compare|consider)",
    rf"^(?:for |interested |prospective )?(?:{_READER}|anyone)(?! of)",
    r"^(?:if|when) (?:you|choosing|comparing)",
)
_KINDS = [
    (phrase("|".join(openings)), phrase(f"(?:{'|'.join(openings)}){_REST}"), words)
    for openings, words in ((_CAVEATS, vocabulary.CAVEAT), (_ADVICE, vocabulary.ADVICE))
]
_ADDRESSES, _ADVISES = phrase("|".join(_ADDRESS)), phrase("|".join(_ADVICE))
_MAY_HAVE_MISSED = phrase(
    r"(?:may|might|could)(?: \S+){0,4} (?:more|others?|further|additional|all|every\w*|\w*complete"
    r"|partial|exhaustive|full|whole|entire|higher|greater|larger|miss\w*|omit|understate"
    r"|unrecorded)|(?:others?|more|some|further)(?: \S+){0,2} (?:may|might|could)"
)
_ABOUT_UNPRICED = phrase(
    r"median(?: \S+)* (?:undisclosed|unpublished|(?:without a|no) (?:\S+ )?price)"
    r"|(?:undisclosed|unpublished|without|are not (?:part|included|counted))(?: \S+)* median"
    r"|(?:remaining|rest|others?|some|not all|not every)(?: \S+)* (?:prices?|disclosed|published)"
    r"|median(?: \S+)* only(?: \S+)* (?:prices?|priced)"
)
_OF_THE_SUBJECT = phrase(r"(?:SELF|AGENCY|RECORD|he|she|agency|agent) (?:\S+ )?not|other agenc\w+")
# Inside an aside, this would slip in a statement about the subject.
_STATEMENT = phrase(
    r"(?<!how )(?<!whether )(?<!what )(?<!if )(?<!well )(?<!many )"
    r"(?:SELF|AGENCY|RECORD|he|she|who|clients) (?:is|was|has|had|does|will|may|might|would|say)"
    r"|other agents? (?:\S+ )?than|(?:fees?|commissions?) (?:SELF|he|she)"
)


def supported(sentence: Sentence, evidence: Evidence) -> set[int]:
    found = sentence.matching(_ADDRESSES)
    if found or _ADVISES.search(sentence.plain):
        found |= sentence.among(vocabulary.READERS)
    found |= _in_clauses(sentence, _MAY_HAVE_MISSED) & sentence.among(vocabulary.COVERAGE)
    if 0 < evidence.count("priced_sales") < evidence.count("sales"):
        found |= _in_clauses(sentence, _ABOUT_UNPRICED) & sentence.among(vocabulary.UNPRICED)
    statements = sentence.matching(_STATEMENT)
    for opening, whole, words in _KINDS:
        found |= (sentence.among(words) & sentence.matching(whole)) - statements
        found |= _own_words(sentence, opening)
    return found | (absences.true_ones(sentence, evidence) & sentence.among(vocabulary.ABSENCE))


def extent(sentence: Sentence, evidence: Evidence) -> set[int]:
    """The tokens of every aside, which take no fact for granted."""
    found = absences.true_ones(sentence, evidence) | _in_clauses(sentence, _MAY_HAVE_MISSED)
    return found.union(*(sentence.matching(kind[1]) for kind in _KINDS))


def _in_clauses(sentence: Sentence, pattern: re.Pattern[str]) -> set[int]:
    """The tokens of each clause that has it, unless the clause denies something of the subject."""
    return {
        i
        for clause in sentence.clauses
        if pattern.search(words := sentence.between(clause.start, clause.stop))
        and not _OF_THE_SUBJECT.search(words)
        for i in clause
    }


@cache
def _spelt(pattern: re.Pattern[str]) -> set[str]:
    return set(re.findall("[a-z]+", pattern.pattern))


def _own_words(sentence: Sentence, opening: re.Pattern[str]) -> set[int]:
    """Those that the pattern spells out, and not whichever fill its gaps."""
    return {
        i
        for i in sentence.matching(opening)
        if sentence.words[i] in _spelt(opening) or re.fullmatch(_COVER, sentence.words[i])
    }
