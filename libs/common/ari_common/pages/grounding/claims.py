"""Claims that have no figure in them, each with the test that the facts must pass."""

import re
from collections.abc import Callable

from ari_common.pages.grounding import measures
from ari_common.pages.grounding.evidence import Evidence
from ari_common.pages.grounding.sentences import Sentence, phrase

# Of a sentence, the tokens that matched, and the facts.
Test = Callable[[Sentence, range, Evidence], bool]

_FEW_SALES = 5
_CLEAR_MAJORITY = 3
_MAINLY = r"(?:mainly|mostly|primarily|chiefly|largely|predominantly)"
_OWNERS = r"(?:owners|homeowners|sellers|vendors|buyers|landlords|tenants|renters|someone|those|people|anyone)"


def _always(*_: object) -> bool:
    return True


def _is_recent(_: Sentence, __: range, evidence: Evidence) -> bool:
    return "period_end" not in evidence.facts


def _is_partial(_: Sentence, __: range, evidence: Evidence) -> bool:
    return evidence.facts.get("list_is_complete") is False


def _is_complete(_: Sentence, __: range, evidence: Evidence) -> bool:
    return evidence.facts.get("list_is_complete") is True


def _has_few_sales(_: Sentence, __: range, evidence: Evidence) -> bool:
    return evidence.count("sales") < _FEW_SALES


def _has_rentals(_: Sentence, __: range, evidence: Evidence) -> bool:
    manages = "property manage" in (evidence.facts.get("position") or "").lower()
    return manages or evidence.count("for_rent") > 0


def _is_main_suburb(sentence: Sentence, _: range, evidence: Evidence) -> bool:
    """An agent's suburbs come busiest first."""
    named, suburbs = sentence.named("PLACE"), evidence.facts.get("suburbs") or []
    return evidence.kind == "agent" and bool(named) and named == suburbs[: len(named)]


def _is_office(sentence: Sentence, tokens: range, evidence: Evidence) -> bool:
    places = {sentence.tokens[i].value for i in tokens if sentence.words[i] == "PLACE"}
    return places == {evidence.facts.get("office_suburb")}


def _ranks(sentence: Sentence, evidence: Evidence) -> list[int]:
    """How many others sold as much as each record that is named, in the sentence's order."""
    ranked = [n for n in evidence.numbers if n.key == "sales" and n.fact == "busiest_agencies"]
    return [
        sum(other.value >= number.value for other in ranked) - 1
        for name in sentence.named("RECORD")
        for number in ranked
        if name in number.groups[0]
    ]


def _is_ranked_first(sentence: Sentence, tokens: range, evidence: Evidence) -> bool:
    ranks = _ranks(sentence, evidence)
    # In "A made 41 and B was the busiest", it is said of B.
    earlier = sentence.words[: tokens.start].count("RECORD")
    is_of_several = earlier < 2 or "NUM" not in sentence.words[: tokens.start]
    is_joint = earlier < 2 or sentence.words[: tokens.start].count("were") + sentence.words.count(
        "are"
    )
    return bool(ranks and is_of_several and is_joint) and ranks == list(range(len(ranks)))


def _is_in_order(sentence: Sentence, _: range, evidence: Evidence) -> bool:
    ranks = _ranks(sentence, evidence)
    return len(ranks) > 1 and ranks == sorted(set(ranks))


def _comes_next(sentence: Sentence, _: range, evidence: Evidence) -> bool:
    return _ranks(sentence, evidence) in ([1], [0, 1], [1, 2], [0, 1, 2])


def _is_more(sentence: Sentence, tokens: range, evidence: Evidence) -> bool:
    clause = sentence.clause_of(tokens.start)
    words = sentence.between(clause.start, clause.stop)
    sides = re.split(r" (?:than|outnumbers?) ", words.split("more ")[-1], maxsplit=1)
    first, *rest = (evidence.facts.get(measures.measure("", side, "") or "") for side in sides)
    return type(first) is int and bool(rest) and type(rest[0]) is int and first > rest[0]


def _is_mainly(sentence: Sentence, tokens: range, evidence: Evidence) -> bool:
    selling, letting = (
        evidence.count("sales") + evidence.count("for_sale"),
        evidence.count("for_rent"),
    )
    if re.search(r"rent|leas", sentence.words[tokens[-1]]):
        return letting > _CLEAR_MAJORITY * selling
    return evidence.facts.get("for_rent") is not None and selling > _CLEAR_MAJORITY * letting


def _is_own_figure(_: Sentence, __: range, evidence: Evidence) -> bool:
    return evidence.kind != "agent"


def _never(*_: object) -> bool:
    return False


_CLAIMS: dict[str, Test] = {
    r"(?:the|this|that) (?:past|last|previous|preceding|latest|most recent) (?:YEAR|year)"
    r"|past (?:YEAR|year)|recent (?:listings|sales|activity|record)": _is_recent,
    r"(?:YEAR|year)(?: period)? (?:to|ending(?: on| in)?|ended) END": _always,
    r"(?:over|during|in) (?:the|that|this) (?:same )?(?:YEAR |year )?(?:period|time)"
    r"|(?:over|during|in) (?:the (?:same )?|that |those )?YEAR|(?:over|during|in) (?:the|that) year"
    r"|(?:over|during)(?= the (?:\S+ ){0,2}(?:YEAR|year))|YEAR (?:period|record|total)": _always,
    r"at (?:the moment|this time)|right now|in (?:addition|all(?= [,.]))|as well(?: as)?|such as"
    r"|(?:is|are) home to|(?:keep|bear) in mind|note that"
    r"|all (?=(?:the |of )*NUM)\S+|out of|made up of|part of|member of|on record|on offer"
    r"|between them|before they choose|if you|when choosing": _always,
    rf"(?:may|might|could) (?:suit|interest|appeal to|be (?:relevant|of interest) to)(?= (?:\S+ )?{_OWNERS})"
    r"|(?:may|might|could)(?: (?:wish|want) to)? consider": _always,
    r"(?<=want )a local office|little to go on(?: yet)?|(?:small|limited) (?:sample|record|number)"
    r"|too few (?:\S+ )?to (?:judge(?: by)?|give a median)|little is known(?: about)?"
    r"|(?:few|limited) (?:facts|details|figures|information)": _has_few_sales,
    r"landlords|tenants|renters": _has_rentals,
    r"there (?:may|might|could) (?:well )?be (?:more|others|other|additional)"
    r"|(?:list|listings?|directory|counts?|coverage|it)(?: \S+){0,4}? (?:is|are|may be) "
    r"(?:not (?:yet )?(?:complete|exhaustive)|incomplete|partial)"
    r"|(?:more|other|others|additional)(?: agencies| agents| and| or)* (?:may|might|could) "
    r"(?:also )?(?:operate|exist|work|serve|be active|not be listed(?: yet)?)"
    r"|(?<=here )than(?= the)|so far": _is_partial,
    r"(?:list|listing|coverage)(?: (?!not)\S+){0,5}? is (?:considered |marked (?:as )?)?complete"
    r"|complete list(?= of)": _is_complete,
    rf"{_MAINLY} (?:(?:in|across|around|active|works|lists|serves|covers|sells|properties|homes) )+PLACE"
    r"|most (?:often |active |frequently )?in PLACE|busiest in PLACE"
    r"|(?:main|busiest|primary) (?:suburbs?|areas?)|most (?:listings|of (?:\S+ ){1,2}listings)(?= (?:are )?in PLACE)"
    r"|lists most|PLACE (?:, |\( )?(?:followed by|then) PLACE": _is_main_suburb,
    r"(?:located|headquartered) in PLACE": _is_office,
    r"busiest|most active|(?:the )?most (?:recorded )?sales|(?:largest|biggest) share"
    r"|highest (?:number of (?:recorded )?sales|count|total)|the most(?= [,.(]| with| of)"
    r"|more (?:sales )?than any other": _is_ranked_first,
    r"followed by|ahead of|then(?= RECORD)|more (?:sales )?than(?= RECORD)": _is_in_order,
    r"(?<=RECORD )(?:follow(?:ed|s)(?! by)|(?:was|is|came|comes) (?:next|second))": _comes_next,
    r"more (?:[a-z]+ ){1,4}than(?= [a-z])|outnumbers?": _is_more,
    rf"(?:{_MAINLY}|(?:focus(?:es|ed)?|concentrates)(?: is)?(?: {_MAINLY})? on)(?: in| a)? "
    r"(?:sales|selling|rentals?|leasing)": _is_mainly,
}
# Neutral words that say more when they are put together like this.
_COMBINATIONS: dict[str, Test] = {
    r"(?:based|office)(?: is)? (?:in|at) PLACE(?: (?:, |and )+PLACE)*|PLACE (?:office|based)"
    r"|(?:from|agency in) PLACE(?! [a-z]+s\b)": _is_office,
    r"(?<!the )led(?! NUM| on| all| both| most| none)|leads? (?:the|with)": _is_ranked_first,
    r"(?:^|(?<=, )|(?<=and )|(?<=while ))(?:the |his |her |their )?(?:AGENCY|agency)"
    r"(?! POSITION| agent| 's (?:SELF|POSITION))": _is_own_figure,
    r"agents|(?:an|the|this) (?:real estate )?agency (?:in|with)": _is_own_figure,
    r"(?:SELF|AGENCY|RECORD|agency|business|office|firm|it|he|she)(?: (?:is|was|has|been|being|now|currently|also|to|be))+"
    r" (?:listed |offered |advertised )?(?:for (?:sale|lease|rent)|on the market|sold(?= [.,]| to| by))"
    r"|(?:sold|selling|sells?|listed) (?:(?:the|its|his|her|their) (?:agency|business|office|firm|books)"
    r"|(?:his|her|their) (?:home|property)|SELF(?! first| as| 's)|AGENCY|RECORD|to)"
    r"|(?:SELF 's|his|her) home"
    r"|(?:SELF|he|she|who) (?:was|had been) (?:an? |the )?(?:POSITION|agent|at|with|active|based|working)"
    r"|(?:the )?lead (?:agent |POSITION )(?:at|of|with|in) (?:AGENCY|PLACE|the (?:agency|area))"
    r"|(?:SELF|he|she) (?:is|are) (?:now )?(?:looking|seeking|considering|planning|thinking|wanting)"
    r"|(?:seeking|looking for|finding|find) (?:an? )?(?:work|role|position|buyers?|agency)(?! in)"
    r"|(?:has|have|had|holds?|with) a record(?! of)|records? (?:sale |median )?(?:prices?|sales?|time|number)"
    r"|spent time|(?:did|doing|served|serving|does) time|(?:took|takes?|taking) (?:time|days|the|from|sellers|buyers|owners|vendors)"
    r"|(?:for|with|to) both|(?:to|for|from|against) (?:a |his |her |their )?colleagues?|against (?!NUM)\S+"
    r"|(?:sold|sells?|selling) (?:\S+ ){0,2}(?:with)?in (?:a )?days?|across (?:the state|australia|STATE)"
    r"|(?:a|is) local(?= [.,]| to| who| and)|local to|too (?=[a-z])\S+|NUM (?:\S+ ){0,2}(?:per|a) (?:agent|day|suburb)"
    r"|RECORD (?:\S+ ){0,2}(?:with|for|of|at|by) RECORD|(?:can|to) choose SELF|the agent (?:to|for)": _never,
}
_BORNE_OUT = [(phrase(words), test) for words, test in _CLAIMS.items()]
_MISLEADING = [(phrase(words), test) for words, test in _COMBINATIONS.items()]


def borne_out(sentence: Sentence, evidence: Evidence) -> set[int]:
    return {
        i
        for words, test in _BORNE_OUT
        for tokens in sentence.find(words)
        if test(sentence, tokens, evidence)
        for i in tokens
    }


def misleading(sentence: Sentence, evidence: Evidence) -> set[int]:
    return {
        i
        for words, test in _MISLEADING
        for tokens in sentence.find(words)
        if not test(sentence, tokens, evidence)
        for i in tokens
    }
