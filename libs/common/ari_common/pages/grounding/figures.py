"""Ties each figure to the one fact that its words name. "No", "all" and "most" are figures too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec import Struct

from ari_common.pages.grounding import measures, vocabulary
from ari_common.pages.grounding.evidence import TOPICS, Evidence, Number, stem, stems
from ari_common.pages.grounding.numerals import Amount, amount
from ari_common.pages.grounding.sentences import Sentence, phrase

_BOUNDS = {
    "over": r"more than|(?:just|well|of|was|is|has|with|recorded|sold) over|(?:just )?above",
    "under": r"(?:less|fewer) than|(?:just )?(?:under|below)|nearly|almost",
    "about": r"about|around|roughly|approximately|near|close to",
}
_NONE = (
    r"(?:no|none|neither|not (?:\S+ ){0,3}?any)"
    rf"(?! (?:\S+ ){{0,4}}(?:{vocabulary.DATA})\b)(?! (?:\S+ )?(?:price|median)\b)"
)
_FIGURE = phrase(
    rf"(?:(?:{'|'.join(_BOUNDS.values())}|at least|only|just) )?NUM|a single"
    rf"|{_NONE}|(?:all|both|each)(?! (?:the |of )*NUM)|most(?:ly)?|majority"
)
_WHOLE = re.compile(r"(?:out )?of(?: (?:the|these|those|its|his|her|their|SELF|'s))*$")
_MEDIAN = re.compile(r"\b(?:median|typical(?:ly)?|middle|midpoint)\b")
_STOCK = re.compile(r"\b(?:for sale|for rent|for lease|rent\w*|listings?|listed (?:at|for))\b")
_ELSEWHERE = re.compile(r"\b(?:in|across) (?:the suburbs? of )?PLACE")
# What a sentence with no figure takes for granted, and the facts of which one must be above zero.
_PRESUMED = {
    phrase(r"(?:for|to) (?:rent|lease)|rentals?|leasing|renting"): ["for_rent"],
    phrase(r"for sale|(?<!days )(?<!time )on the market(?! for)"): ["for_sale"],
    phrase(r"(?<!for )sales?|sold|sells|transactions?"): ["sales", "for_sale"],
    phrase(r"sold"): ["sales"],
    phrase(r"lead|led"): ["lead_sales", "busiest_agencies"],
    phrase(r"joint(?:ly)?|shared|colleagues?"): ["joint_sales"],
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
            reading.supported |= {*figure.tokens, *_kind_words(figure, sentence)}
            reading.explained |= set(figure.scope)
            reading.facts |= {number.fact for number in found}
        elif sentence.words[figure.tokens[-1]] == "NUM":
            reading.wrong.add(figure.tokens[-1])
    return reading


def unfounded_topics(sentence: Sentence, reading: Reading, evidence: Evidence) -> set[int]:
    """Such as "handles rentals", of someone who has none."""
    exempt = reading.explained | vocabulary.asides(sentence, evidence)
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
        is_whole = bool(_WHOLE.match(before))
        if is_whole:
            before, after = "", "".join(re.split(r"\b(sales|prices)\b", after)[:2])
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
    said = _amount(figure, number, sentence, evidence)
    return (
        said is not None
        and number.value in said
        and _is_named(figure, said, number, sentence)
        and _is_in_its_group(figure, number, sentence, evidence)
        and not _is_narrowed(figure, number, sentence, evidence)
    )


def _amount(
    figure: Figure, number: Number, sentence: Sentence, evidence: Evidence
) -> Amount | None:
    words, sales = (
        sentence.between(figure.tokens.start, figure.tokens.stop),
        evidence.count("sales"),
    )
    if words.endswith("NUM"):
        bound = next((b for b, said in _BOUNDS.items() if re.match(said, words)), "")
        is_floor = number.key == "sales" or evidence.facts.get("list_is_complete") is False
        if words.startswith("at least") and not is_floor:
            return None
        return amount(sentence.tokens[figure.tokens[-1]].value, bound)
    if words == "a single":
        return Amount(1, 1)
    if words.startswith(("no", "neither")):
        return Amount(0, 0) if figure.key else None
    if not sales or not number.key.endswith("_sales") or (words == "both" and sales != 2):
        return None
    return Amount(sales / 2 + 0.1 if words.startswith("m") else sales, sales)


def _is_named(figure: Figure, said: Amount, number: Number, sentence: Sentence) -> bool:
    scope = sentence.between(figure.scope.start, figure.scope.stop)
    if number.key == "median_price":
        return (
            said.unit == "$" and bool(_MEDIAN.search(sentence.plain)) and not _STOCK.search(scope)
        )
    if number.key == "median_days_on_market" and not _MEDIAN.search(sentence.plain):
        return False
    if number.key in (*TOPICS, "unpriced_sales", "listings", "suburbs"):
        # "Acme made 41 sales and Jetty 26" need not say "sales" twice.
        is_implied = figure.key is None and bool(number.groups) and number.key == "sales"
        return not said.unit and (figure.key == number.key or is_implied)
    implied = {"$": {"price"}, "%": {"share"}}.get(said.unit, {"year"})
    return stems(number.key) <= implied | set(map(stem, scope.split()))


def _is_in_its_group(
    figure: Figure, number: Number, sentence: Sentence, evidence: Evidence
) -> bool:
    """A figure belongs to the group that its clause names, or else to the last one named."""
    if figure.is_whole and not number.groups:
        return True
    clauses = [clause for clause in sentence.clauses if clause.start <= figure.tokens.start]
    named = [_labels(clause, sentence, evidence) for clause in clauses]
    nearest = next(filter(None, reversed(named)), set())
    so_far = set[str]().union(*named)
    own = set[str]().union(*number.groups)
    return nearest <= own and all(group & so_far for group in number.groups)


def _labels(clause: range, sentence: Sentence, evidence: Evidence) -> set[str]:
    tokens = sentence.tokens[clause.start : clause.stop]
    said = {token.value or stem(token.word) for token in tokens if token.word != "SELF"}
    # A key such as `market_figures` must not claim every sentence that has one of its words.
    common = {stem(t.word) for t in tokens if t.word in vocabulary.NEUTRAL}
    places = {t.value for t in tokens if t.word == "PLACE" and "SELF" in sentence.words}
    return (said - common - places) & evidence.labels


def _is_narrowed(figure: Figure, number: Number, sentence: Sentence, evidence: Evidence) -> bool:
    """A total for all of someone's suburbs is not the figure for some of them."""
    scope = sentence.between(figure.tokens.stop, figure.scope.stop)
    opening = sentence.between(0, figure.tokens.start)
    is_placed = _ELSEWHERE.search(scope) or _ELSEWHERE.match(opening)
    is_placed = is_placed or re.match(r"(?:\S+ )?PLACE (?!office|agency|based)", f"{scope} ")
    places = set(evidence.facts.get("suburbs") or [])
    is_total = not number.groups and number.key != "suburbs"
    return bool(is_placed) and is_total and not places <= set(sentence.named("PLACE"))


def _kind_words(figure: Figure, sentence: Sentence) -> set[int]:
    """Words that are true only beside a figure of that kind."""
    words = vocabulary.WITH_FIGURE.get(figure.key or "", "").split()
    return {i for i in figure.scope if sentence.words[i] in words}
