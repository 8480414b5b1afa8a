"""Ties each figure to the one fact that its words name. "No", "all" and "most" are figures too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec import Struct

from ari_common.pages.grounding import absences, asides, groups, measures, vocabulary
from ari_common.pages.grounding.evidence import TOPICS, Evidence, Number, stem, stems
from ari_common.pages.grounding.numerals import Amount, amount
from ari_common.pages.grounding.sentences import Sentence, phrase

_BOUNDS = {
    "over": r"more than|(?:just|well|of|was|is|has|with|recorded|sold) over|(?:just )?above",
    "under": r"(?:less|fewer) than|(?:just )?(?:under|below)|nearly|almost",
    "about": r"about|around|roughly|approximately|near|close to",
}
_NONE = (
    r"(?:no|none|neither|not (?:\S+ ){0,5}?(?:any|either)|not had a(?= sale))"
    rf"(?! (?:\S+ ){{0,4}}(?:{absences.DATA})\b)(?! (?:\S+ )?(?:price|median)\b)"
)
_FIGURE = phrase(
    rf"(?:(?:{'|'.join(_BOUNDS.values())}|at least|only|just) )?NUM"
    r"(?! (?:agent|agency|option) to | busiest| most active)|a single"
    rf"|{_NONE}|(?:all|both|each)(?! (?:the |of )*NUM)|most(?:ly)?|majority"
    r"|every (?:sale|NUM)"
    r"|(?:(?:just )?over|more than) half"
)
# Not whichever words stand between "not" and "any".
_FIGURE_WORDS = frozenset(re.findall("[a-zA-Z]+", _FIGURE.pattern)) | {"most", "mostly"}
_COUNTS = {*TOPICS, "unpriced_sales", "listings", "suburbs"} - {"median_price"}
_WHOLE = re.compile(r"(?:out )?of(?: (?:the|these|those|its|his|her|their|SELF|agency|'s))*$")
_MEDIAN = re.compile(r"\b(?:median|typical(?:ly)?|middle|midpoint|half of .* or (?:less|fewer))\b")
# A median is of all sales, and not of these.
_OTHER_PROPERTIES = re.compile(
    r"\b(?:lead|led|joint\w*|shared)\b|"
    r"\b(?:for sale|for rent|for lease|rent\w*|listings|listed at|current\w*)\b"
)
_ELSEWHERE = re.compile(r"\b(?:in|across) (?:the suburbs? of )?PLACE")
_OF_A_PLACE = re.compile(
    r"(?:prices?|sales|median|homes|properties|sold|listings) in PLACE"
    r"|PLACE (?:'s|median|sales?|homes|propert|listings|has|had|recorded|team)"
)
# What a sentence with no figure takes for granted, and the facts of which one must be above zero.
_PRESUMED = {
    phrase(r"(?:for|to) (?:rent|lease)|rentals?|leasing|renting"): ["for_rent"],
    phrase(r"for sale|(?<!days )(?<!time )on the market(?! for)"): ["for_sale"],
    phrase(r"(?<!for )sales?|sold|sells|transactions?"): ["sales", "for_sale"],
    phrase(r"sales (?=in|across)\S+"): ["sales"],
    phrase(r"sold"): ["sales"],
    phrase(r"listings?"): ["for_sale", "for_rent", "suburbs"],
    phrase(r"current listings?"): ["for_sale", "for_rent"],
    phrase(r"prices?|priced"): ["priced_sales"],
    phrase(r"lead"): ["lead_sales"],
    phrase(r"joint"): ["joint_sales"],
}


class Figure(Struct, frozen=True):
    """`key` is None if its words name no fact that is known here. `scope` is the words it has."""

    tokens: range
    scope: range
    key: str | None
    is_whole: bool


@dataclass
class Reading:
    """Tokens that figures support or have wrong, those in a true figure's scope, and the facts."""

    supported: set[int] = field(default_factory=set)
    wrong: set[int] = field(default_factory=set)
    explained: set[int] = field(default_factory=set)
    facts: set[str] = field(default_factory=set)


def read(sentence: Sentence, evidence: Evidence) -> Reading:
    reading = Reading()
    for figure in _figures(sentence):
        if found := [n for n in _numbers(evidence) if _is(figure, n, sentence, evidence)]:
            reading.supported |= sentence.among(_FIGURE_WORDS).intersection(figure.tokens)
            reading.supported |= _its_words(figure, found[0], sentence)
            reading.explained |= set(figure.scope)
            reading.facts |= {number.fact for number in found}
        elif sentence.words[figure.tokens[-1]] == "NUM":
            reading.wrong.add(figure.tokens[-1])
    return reading


def unfounded_topics(sentence: Sentence, reading: Reading, evidence: Evidence) -> set[int]:
    """Such as "handles rentals", of someone who has none."""
    exempt = reading.explained | asides.extent(sentence, evidence)
    return {
        i
        for words, keys in _PRESUMED.items()
        if not any(evidence.facts.get(key) for key in keys)
        for found in sentence.find(words)
        for i in found
        if i not in exempt
    }


def _figures(sentence: Sentence) -> Iterator[Figure]:
    found = list(sentence.find(_FIGURE))
    for place, tokens in enumerate(found):
        clause = sentence.clause_of(tokens[0])
        start = max([clause.start, *(other.stop for other in found[:place])])
        later = [other for other in found[place + 1 :] if other.start in clause]
        # In "15 of the 23 sales were joint", the words after the whole describe the part.
        if later and _WHOLE.match(sentence.between(tokens.stop, later[0].start)):
            later = later[1:]
        stop = later[0].start if later else clause.stop
        before, after = sentence.between(start, tokens.start), sentence.between(tokens.stop, stop)
        if sentence.words[tokens[0]] == "not":
            before += " " + sentence.between(tokens.start, tokens.stop)
        is_whole = bool(_WHOLE.match(before))
        if is_whole:
            before, after = "", "".join(re.split(r"\b(sales|prices)\b", after)[:2])
            after = after if measures.thing(after) or "price" in after else "sales"
        key = measures.measure(before, after, sentence.between(0, tokens.start))
        yield Figure(tokens, range(start, stop), key, is_whole)


def _numbers(evidence: Evidence) -> Iterator[Number]:
    """With the few that follow from the facts by counting."""
    yield from evidence.numbers
    facts = evidence.facts
    if facts.get("sales") is not None and facts.get("priced_sales") is not None:
        yield Number("priced_sales", "unpriced_sales", facts["sales"] - facts["priced_sales"], ())
    if facts.get("for_sale") is not None:
        yield Number("for_sale", "listings", facts["for_sale"] + evidence.count("for_rent"), ())
    if facts.get("suburbs"):
        yield Number("suburbs", "suburbs", len(facts["suburbs"]), ())


def _is(figure: Figure, number: Number, sentence: Sentence, evidence: Evidence) -> bool:
    if number.key in _COUNTS and figure.key not in (None, number.key):
        return False
    said = _amount(figure, number, sentence, evidence)
    is_total = figure.is_whole and not number.groups
    return (
        said is not None
        and number.value in said
        and _is_named(figure, said, number, sentence)
        and (is_total or groups.owns(number, figure.tokens.start, sentence, evidence))
        and not _is_narrowed(figure, number, sentence, evidence)
    )


def _amount(
    figure: Figure, number: Number, sentence: Sentence, evidence: Evidence
) -> Amount | None:
    words, sales = (
        sentence.between(figure.tokens.start, figure.tokens.stop),
        evidence.count("sales"),
    )
    if words.endswith("NUM") and not words.startswith("every"):
        bound = next((b for b, said in _BOUNDS.items() if re.match(said, words)), "")
        is_partial = evidence.facts.get("list_is_complete") is False
        is_floor = is_partial and number.key.endswith("_count")
        if words.startswith("at least") and not (is_floor or number.key == "sales"):
            return None
        if words.startswith(("only", "just NUM")) and is_floor:
            return None
        return amount(sentence.tokens[figure.tokens[-1]].value, bound)
    if words == "a single":
        return Amount(1, 1)
    if words.startswith(("no", "neither")):
        return Amount(0, 0) if figure.key else None
    if not sales or not number.key.endswith("_sales") or (words == "both" and sales != 2):
        return None
    return Amount(sales / 2 + 0.1 if re.search("most|major|half", words) else sales, sales)


def _is_named(figure: Figure, said: Amount, number: Number, sentence: Sentence) -> bool:
    scope = sentence.between(figure.scope.start, figure.scope.stop)
    is_median = bool(_MEDIAN.search(sentence.plain)) and not _OTHER_PROPERTIES.search(
        _clause(figure, sentence)
    )
    if number.key == "median_price":
        return said.unit == "$" and is_median
    if number.key == "median_days_on_market" and not is_median:
        return False
    if number.key in _COUNTS:
        # "Acme made 41 sales and Jetty 26" need not say "sales" twice.
        is_implied = figure.key is None and bool(number.groups) and number.key == "sales"
        return not said.unit and (figure.key == number.key or is_implied)
    implied = {"$": {"price"}, "%": {"share"}}.get(said.unit, {"year"})
    return stems(number.key) <= implied | set(map(stem, scope.split()))


def _is_narrowed(figure: Figure, number: Number, sentence: Sentence, evidence: Evidence) -> bool:
    """A total for all of someone's suburbs is not the figure for some of them."""
    scope = sentence.between(figure.tokens.stop, figure.scope.stop)
    opening = sentence.between(0, figure.tokens.start)
    is_placed = _ELSEWHERE.search(scope) or _ELSEWHERE.match(opening)
    is_placed = is_placed or _OF_A_PLACE.search(_clause(figure, sentence))
    places = set(evidence.facts.get("suburbs") or [])
    if number.key == "agent_count" and evidence.facts.get("office_suburb"):
        places = {evidence.facts["office_suburb"]}
    is_total = not number.groups and number.key != "suburbs"
    return bool(is_placed) and is_total and not places <= set(sentence.named("PLACE"))


def _clause(figure: Figure, sentence: Sentence) -> str:
    """With the one before, if it only adds to that: "4 for sale, at a median of"."""
    clause = sentence.clause_of(figure.tokens.start)
    adds = clause.start and re.match(", (?:with|at) a median", sentence.between(clause.start))
    return sentence.between(
        sentence.clause_of(clause.start - 1).start if adds else clause.start, clause.stop
    )


def _its_words(figure: Figure, number: Number, sentence: Sentence) -> set[int]:
    """Those that are true only beside such a figure."""
    in_key = {i for i in figure.scope if stem(sentence.words[i]) in stems(number.key)}
    of_its_kind = sentence.among(vocabulary.WITH_FIGURE.get(number.key, ()))
    # "8 were joint, where a colleague is named first" explains the figure in the next clause.
    is_explained = re.match(r", (?:where|meaning|in which)", sentence.between(figure.scope.stop))
    scope = range(figure.scope.start, len(sentence.words)) if is_explained else figure.scope
    return in_key | (sentence.among(vocabulary.WITH_ANY_FIGURE) | of_its_kind).intersection(scope)
