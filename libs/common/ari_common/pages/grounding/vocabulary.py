"""Words that claim nothing by themselves, and the wider sets that advice and caveats may use.

Left out on purpose: denial, degree, comparison, change, cause, and the future. A word belongs here
only if it can join no others here to say something of a person that the facts could not show.
"""

import re

from ari_common.pages.grounding.evidence import Evidence, stem
from ari_common.pages.grounding.sentences import Sentence, phrase


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEUTRAL = _words("""
    . , ; : ( ) - \u2013 \u2014 's SELF AGENCY POSITION PLACE STATE POSTCODE RECORD VALUE
    a an the this that these those it its they them their he him his she her who whose which where
    there here we our you your anyone someone people and or but while whereas so although though
    also too both including include includes included plus along alongside together respectively
    as at by for from in of on to with within across among against according per however overall
    is are was were be been being has have had having does do did can
    agent agents agency real estate residential property properties home homes suburb suburbs area
    areas local locally market postcode state australia australian role position title name
    sale sales sold sell sells selling transaction transactions deal deals price prices priced
    median typical typically middle midpoint published disclosed time day days
    rent rents rental rentals renting lease leasing listing listings listed list lists stock books
    lead led joint jointly shared colleague colleagues
    owners homeowners sellers vendors buyers residents population readers
    directory page profile record records recorded figure figures number numbers count counts
    counted data information total totals period summary side
    shows show shown showing gives give given covers cover covering covered serves serve serving
    served works work working operates operate operating active activity handles handled handling
    holds hold carries carry carried made make makes making completed achieved logged credited
    acted acting took take takes taking spent spend stands stood sits sat came comes rests based
    drawn calculated reflects reflect appears appear advertised offered available involved accounts
    account accounted comprising means meaning ran found find finding
    current currently present presently now looking seeking wanting want thinking considering
    planning choosing choose comparing compare
""")
DATA = "figures?|data|information|details?|statistics|numbers|counts?"
WITH_FIGURE = {
    "sales": "closed",
    "lead_sales": "first named names naming",
    "joint_sales": "another other others after named names naming co second remaining",
    "priced_sales": "known public reported",
    "unpriced_sales": "no not without undisclosed unpublished known other remaining",
    "for_rent": "further another",
    "agent_count": "team",
    "agency_count": "agencies offices",
    "median_days_on_market": "campaign campaigns before buyer",
}
_OF_A_KIND = {
    "agent": _words(""),
    "agency": _words("office team business firm"),
    "suburb": _words("agencies offices"),
}
_ASIDE = _words("""
    about how what whether if when before than then all every each any not nor only alone more
    other others several some few full complete whole entire fuller picture story fee fees
    commission commissions service services quality approach marketing communication style
    experience reference references result results outcome outcomes performance satisfaction
    client clients reviews recent comparable similar like own particular individual specific
    directly further detail details learn out up date latest decide deciding decision choice would
    will could might may should well good fit suit suits suitable right needs type types size
    condition value worth fetch achieve appraisal campaign agencies offices office team ask check
    confirm contact speak talk interview consider treat read use guide rough starting point care
    caution mind note compares differ vary different tell say said reveal capture measure judge
    place actual true higher level past future predict guarantee necessarily person yourself
    expect help involve known possible way
""")
_SOURCE = (
    rf"(?:{DATA}|directory|records?|page|list|totals?|medians?|volume|sales|that|this|these|which"
    r"|they|it|here)(?: (?:here|alone|also|shown|therefore|and))*"
)
_SHOW = (
    r"(?:include|show|tell|cover|reflect|capture|measure|indicate|say|reveal|represent|describe"
    r"|predict|guarantee|give|list|be)"
)
_UNMEASURED = (
    r"(?:all|every|complete|full|whole|how|whether|what|fees?|commissions?|service|quality"
    r"|satisfaction|future|individual|particular)"
)
_CLOSE = (
    r"(?:(?! (?:so|but|because|as|since|though|although|while|;|:|and (?:SELF|he|she))\b) \S+)*"
)
_ADVISE = r"(?:ask|compare|check|confirm|contact|speak|talk|interview|treat|read|use|weigh)"
# Each is an opening, which is accepted whole, and the rest of its thought, which may use _ASIDE.
_OPENINGS = [
    rf"{_SOURCE} (?:(?:may|might|do|does|will|can) not|cannot)(?: necessarily)? {_SHOW}"
    rf"(?=(?: [a-z']+){{0,4}} {_UNMEASURED}\b)",
    rf"{_SOURCE} (?:may|might|could) (?:be (?:incomplete|partial)|(?:miss|omit) some)",
    rf"{_SOURCE} (?:says?|tells?(?: you| us)?|reveals?|shows?) (?:nothing|little) (?:about|of)",
    rf"(?:{DATA}|records?|median|counts?|totals?|they|these) (?:covers?|reflects?|includes?) only",
    r"(?:may|might) not (?:be all|(?:include|cover|capture|reflect) (?:all|every))",
    rf"(?:^|(?<=, )|(?<=so )|(?<=; ))(?:please )?{_ADVISE}",
    rf"(?:should|can|could|may|might|worth|sensible|wise)(?: (?:wish|want|like))?(?: to)?"
    rf"(?: also| still)? (?:{_ADVISE}|asking|comparing|checking|speaking|contacting)",
    r"(?:results|figures|prices) (?:will|may|can) (?:vary|differ)",
    r"(?:is|are|as) (?:only |just )?a (?:rough )?(?:guide|starting point)(?: only)?",
]
_OPENING = phrase("|".join(_OPENINGS))
_ASIDES = phrase(f"(?:{'|'.join(_OPENINGS)}){_CLOSE}")
# In an aside, these would slip in a statement about the subject.
_STATEMENT = phrase(
    r"(?<!how )(?<!whether )(?<!what )(?<!if )(?<!well )"
    r"(?:SELF|AGENCY|RECORD|he|she|who|which|that) (?:is|was|has|had|does|did|will|may|might|would)"
    r"|not|other agents? (?:\S+ )?than"
)
# What a text can say is not known, and the facts that must then be missing.
_UNKNOWN = {
    r"(?:days|time)(?: on(?: the)? market)?": ["median_days_on_market"],
    r"median(?! days| time)|prices?": ["median_price"],
    r"sales": ["sales"],
    r"listings?": ["for_sale", "for_rent"],
    r"rentals?": ["for_rent"],
    r"population": ["population"],
    r"suburbs?": ["suburbs"],
    r"bio|biography": ["bio"],
    r"position|role|title": ["position"],
}
_GIVEN = r"(?:available|known|given|shown|held|provided|calculated)"
_ABSENCE = phrase(
    rf"(?:no|not (?:\S+ ){{1,2}}?any|not (?:have|hold|show|give))(?: [a-z]+| ,){{0,6}}? "
    rf"(?:{DATA}|median|bio|biography)(?:(?! (?:and|but|so)\b) [a-z]+)*"
    rf"|(?:[a-z]+ ){{1,6}}(?:is|are|was|were) (?:not (?:yet )?{_GIVEN}|unavailable|unknown)"
)
_ABSENCE_WORDS = _words(
    "no not any yet about known held provided unavailable unknown detail details statistics bio "
    "biography"
)


def neutral(sentence: Sentence, evidence: Evidence) -> set[int]:
    plain = NEUTRAL | _OF_A_KIND[evidence.kind]
    found = {
        i
        for i, token in enumerate(sentence.tokens)
        # Sale is a town, and Price a surname.
        if (token.word in plain and not (i and token.is_capitalised and token.word[:6] != "austra"))
        or (token.word not in plain and stem(token.word) in evidence.key_stems)
    }
    found |= {i for opening in sentence.find(_OPENING) for i in opening}
    statements = {i for words in sentence.find(_STATEMENT) for i in words}
    for aside in sentence.find(_ASIDES):
        wider = {i for i in aside if sentence.words[i] in _ASIDE}
        found |= {i for i in wider - statements if not sentence.tokens[i].is_capitalised}
    return found | {i for i in _absences(sentence, evidence) if sentence.words[i] in _ABSENCE_WORDS}


def asides(sentence: Sentence, evidence: Evidence) -> set[int]:
    """The tokens that advise, or say what is not known, and so take no fact for granted."""
    return {i for aside in sentence.find(_ASIDES) for i in aside} | _absences(sentence, evidence)


def _absences(sentence: Sentence, evidence: Evidence) -> set[int]:
    found: set[int] = set()
    for tokens in sentence.find(_ABSENCE):
        words = sentence.between(tokens.start, tokens.stop)
        keys = [
            key for w, keys in _UNKNOWN.items() if re.search(rf"\b(?:{w})\b", words) for key in keys
        ]
        if all(evidence.facts.get(key) in (None, []) for key in keys or ["sales", "for_sale"]):
            found |= set(tokens)
    return found
