"""Claims that have no figure in them, each with the test that the facts must pass."""

import re
from collections.abc import Callable

from ari_common.pages.grounding import measures, rankings
from ari_common.pages.grounding.evidence import Evidence
from ari_common.pages.grounding.sentences import Sentence, phrase

# Of a sentence, the tokens that matched, and the facts.
Test = Callable[[Sentence, range, Evidence], bool]

_FEW_SALES = 5
_CLEAR_MAJORITY = 3
_MAINLY = "(?:mainly|mostly|primarily|chiefly|largely|predominantly)"
_SUBJECT = "(?:SELF|AGENCY|RECORD|agency|business|office|firm|it|he|she)"
_PLACES = "PLACE(?: (?:, |and |or )+PLACE)*"


def _facts(test: Callable[[Evidence], object]) -> Test:
    return lambda _, __, evidence: bool(test(evidence))


def _has_rentals(evidence: Evidence) -> bool:
    manages = "property manage" in (evidence.facts.get("position") or "").lower()
    return manages or evidence.count("for_rent") > 0


def _is_main_suburb(sentence: Sentence, _: range, evidence: Evidence) -> bool:
    """An agent's suburbs come busiest first."""
    named, suburbs = sentence.named("PLACE"), evidence.facts.get("suburbs") or []
    return evidence.kind == "agent" and bool(named) and named == suburbs[: len(named)]


def _is_office(sentence: Sentence, tokens: range, evidence: Evidence) -> bool:
    places = {sentence.tokens[i].value for i in tokens if sentence.words[i] == "PLACE"}
    return places == {evidence.facts.get("office_suburb")}


def _is_more(sentence: Sentence, tokens: range, evidence: Evidence) -> bool:
    clause = sentence.clause_of(tokens.start)
    words = sentence.between(clause.start, clause.stop)
    sides = re.split(r" (?:than|outnumbers?) ", words.split("more ")[-1], maxsplit=1)
    first, *rest = (evidence.facts.get(measures.measure("", side, "") or "") for side in sides)
    return type(first) is int and bool(rest) and type(rest[0]) is int and first > rest[0]


def _is_mainly(sentence: Sentence, tokens: range, evidence: Evidence) -> bool:
    selling = evidence.count("sales") + evidence.count("for_sale")
    letting = evidence.count("for_rent")
    if re.search("rent|leas", sentence.between(tokens.start, tokens.stop).split(" rather")[0]):
        return letting > _CLEAR_MAJORITY * selling
    return evidence.facts.get("for_rent") is not None and selling > _CLEAR_MAJORITY * letting


_CLAIMS: dict[Test, tuple[str, ...]] = {
    _facts(lambda _: True): (
        r"(?:YEAR|year)(?: period)? (?:to|ending(?: on| in)?|ended) END",
        r"(?:over|during|in|for) (?:the|that|this) (?:same )?(?:YEAR |year )?(?:period|time)",
        r"(?:over|during|in) (?:(?:the|that|those) (?:same )?(?:year|YEAR)|YEAR)",
        r"(?:over|during)(?= the (?:\S+ ){0,2}(?:YEAR|year))|YEAR (?:period|record|total)",
        r"at (?:the moment|this time|the time of writing)|right now|in addition|in all(?= [,.])",
        r"as well(?: as)?|such as|along with|out of|(?:keep|bear) in mind|(?:should )?note that",
        r"all(?= (?:the |of )*NUM)|based (?:on|(?:at|with)(?= AGENCY))|on offer|on the market",
        r"(?:is|are) home to(?= (?:\S+ )?NUM)|part of(?= (?:the )?AGENCY)|team at(?= AGENCY)",
        r"local(?= agents?| agenc| sales| listings)|australian(?= real| suburb)|for (?:rent|lease)",
        r"(?:provides|offers)(?: residential)? real estate services|a number of(?= \S*agenc)",
        r"some of the suburbs|among other(?:s| suburbs| areas)|(?:located|situated) in(?= STATE)",
        r"half(?= of .* or (?:less|fewer))|(?<=days )or (?:less|fewer)|(?:one|a) caveat",
    ),
    _facts(lambda evidence: "period_end" not in evidence.facts): (
        r"(?:the|this|that) (?:past|last|previous|preceding|latest|most recent) (?:YEAR|year)",
        r"past (?:YEAR|year)|recent (?:listings|sales|activity|record)",
    ),
    _facts(lambda evidence: evidence.count("sales") < _FEW_SALES): (
        r"little to go on(?: yet)?|little is known(?: about)?",
        r"(?:small|limited) (?:sample|record|number)|too few (?:\S+ )?to (?:judge(?: by)?|give)",
        r"(?:few|limited|little) (?:facts|details|figures|information|data)",
    ),
    _facts(lambda e: e.kind == "agency"): (r"(?<=want )a local office",),
    _facts(lambda e: e.count("median_price")): (
        r"(?:only )?(?:those|sales) with (?:a )?(?:published|disclosed) prices?(?: only)?"
        r"(?: counts? towards)?",
    ),
    _facts(lambda e: e.count("joint_sales")): (
        r"(?:jointly|(?:shared |jointly )?(?:with|alongside) (?:a )?colleagues?)",
    ),
    _facts(_has_rentals): (r"landlords|tenants|renters",),
    _facts(lambda evidence: evidence.facts.get("list_is_complete") is False): (
        r"there (?:may|might|could) (?:well )?be (?:more|others|other|additional)",
        r"(?:is|are|may be) (?:not (?:yet )?(?:complete|exhaustive)|incomplete|partial)",
        r"(?:more|other|others|additional)(?: agencies| agents| and| or)* (?:may|might|could) "
        r"(?:also )?(?:operate|exist|work|serve|be (?:active|operating|working|missing)"
        r"|not be listed(?: yet)?)|than (?:are|those|the)(?= (?:NUM )?(?:listed|shown))|so far",
    ),
    _facts(lambda evidence: evidence.facts.get("list_is_complete")): (
        r"is (?:considered |marked (?:as )?)?complete|complete list(?= of)",
    ),
    _is_main_suburb: (
        rf"{_MAINLY}(?= (?:(?:in|across|around|active|works|lists|serves|covers|sells) )+PLACE)",
        r"(?<!the )most(?: often| active| frequently)?(?= in PLACE)|busiest(?= in PLACE| first)",
        r"(?:main|busiest|primary) (?:suburbs?|areas?)|lists most(?: often)?",
        r"most(?= (?:of (?:\S+ ){1,2})?listings (?:are )?in PLACE)",
        r"(?:followed by|then)(?= PLACE)|(?:concentrated|focus(?:es|ed)) (?:in|on)(?= PLACE)",
    ),
    _is_office: (r"(?:located|headquartered|based|situated) (?:in|at|out of) PLACE|PLACE based",),
    rankings.is_first: (
        r"busiest|most active|(?:the )?most (?:recorded )?sales|(?:largest|biggest) share",
        r"(?:highest|largest) (?:number|count|total)|the most(?= [,.(]| with| of| at)",
        r"more (?:sales )?than any other|(?<=RECORD )(?:led|leads)(?: the (?:list|way))?",
        r"led by(?= RECORD)",
        r"(?<=RECORD )(?:top(?:s|ped) the list|(?:rank(?:s|ed)|came|comes) first)",
    ),
    rankings.are_first: (r"NUM (?:busiest|most active)",),
    rankings.is_ranked: (r"among the (?:busiest|most active)",),
    rankings.is_in_order: (r"followed by|ahead of|(?:then|more (?:sales )?than)(?= RECORD)",),
    rankings.comes_next: (
        r"(?:next|second)(?= (?:is|was|comes|came) RECORD)",
        r"(?<=RECORD )(?:follow(?:ed|s)(?! by)|(?:was|is|came|comes) (?:next|second))",
    ),
    _is_more: (r"(?:far |many )?more(?= (?:[a-z]+ ){1,4}than [a-z])|than(?= [a-z])|outnumbers?",),
    _is_mainly: (
        rf"(?:{_MAINLY}|(?:focus(?:es|ed)?|concentrates)(?: is)?(?: {_MAINLY})? on)(?: in| a)? "
        r"(?:sales|selling|rentals?|leasing)",
        r"(?:sales|selling) rather than (?:rentals|leasing)|(?:rentals|leasing) rather than sales",
    ),
}
# Words that are supported one by one, but say more when they are put together like this.
_COMBINATIONS: dict[Test, tuple[str, ...]] = {
    _is_office: (
        rf"(?:based|office)(?: is)? (?:in|at) {_PLACES}|PLACE (?:office|based|agency|firm)",
        r"(?:an|estate) agency in PLACE|(?<!sales )from PLACE",
    ),
    _facts(lambda evidence: evidence.kind != "agent"): (
        r"(?:^|(?<=, )|(?<=and )|(?<=while ))(?:the |his |her |their )?(?:AGENCY|agency)"
        r"(?! POSITION| agent| 's (?:SELF|POSITION))",
        r"(?:AGENCY|agency) (?:, )?(?:which|that) (?:has|had|recorded|sold|lists|made)",
    ),
    _facts(lambda evidence: "period_end" not in evidence.facts): (
        r"(?:currently|presently|now) (?:\S+ )?NUM (?:recorded )?sales",
    ),
    _facts(lambda _: False): (
        rf"{_SUBJECT}(?: (?:is|was|has|been|being|now|currently|also|to|be))+ (?:listed |offered )?"
        r"(?:for (?:sale|lease|rent)|on the market|sold(?= [.,]| to| by))",
        r"(?:sold|selling|sells?) (?:(?:the|its|his|her|their) (?:agency|business|office|firm)"
        r"|(?:his|her|their) (?:homes?|propert\w+)|SELF|AGENCY|RECORD|to)|(?:SELF 's|his|her) home",
        r"(?:SELF|he|she|who) (?:was|had been) (?:an? |the )?(?:POSITION|agent|at|with|active)",
        r"been (?:an? |the )?POSITION|POSITION (?:of|at|for|with) (?:the|this) directory",
        r"(?:lead|joint) (?:agent |POSITION )(?:at|of|in) (?:AGENCY|PLACE|the agency)",
        r"lead POSITION|(?:SELF|he|she) was working",
        r"(?:SELF|he|she) (?:is|was) (?:now |currently )?(?:looking|seeking|considering|planning)",
        r"(?:has|have|had|holds?|with) a record(?! of)",
        r"(?<!directory )(?<!sales )record (?:sale |median )?(?:prices?|sales?|time|number)",
        r"across (?:the state|STATE)|based in (?!PLACE)\S+|(?:to|for|from) (?:a )?colleagues?",
        r"RECORD (?:[a-z]+ ){0,2}(?:with|for|of|at|by) RECORD",
        r"(?:choose|choosing|wants?|seeking|looking for|interested in) (?:SELF|RECORD|him|her)",
        r"^SELF (?:agent|agency)|is (?:the|a) (?:lead|joint) agent(?= [.,])|of them are agents",
        r"(?:these|they|those|all|both) (?:sales )?(?:were|are) in PLACE",
        r"(?:busiest|most|highest|largest|first) (?:[a-z]+ ){0,3}(?:in|across) STATE",
        r"is the agen(?:t|cy) (?:to|for)|(?:buyers|sellers|owners) (?:agent|agency)",
        r"(?:covers?|covered|covering) for|RECORD (?:[a-z]+ ){0,3}(?:rentals?|listings?|agents)",
    ),
}


def _compiled(table: dict[Test, tuple[str, ...]]) -> list[tuple[re.Pattern[str], Test]]:
    return [(phrase(words), test) for test, patterns in table.items() for words in patterns]


_BORNE_OUT, _MISLEADING = _compiled(_CLAIMS), _compiled(_COMBINATIONS)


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
