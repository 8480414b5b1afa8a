"""How alike two people's names are."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from typing import Literal

from nicknames import NickNamer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ari_common.model.names import PersonName

# The library's list is American, and has forms that nobody now uses. These are the usual ones here.
_SHORT_FORMS = """
    aaron az azza, alexander sandy xander, anastasia stacey, andrew andy drew, angus gus, annabelle
    annabel, anthony tony, barry baz bazza, benjamin benny, bronwyn bron bronnie, cameron cam,
    caroline caz, carolyn caz, catherine cate kate katie kath, charles charlie chas, cheryl chez,
    constantine con, damian damo, damien damo, daniel danny, danielle dani, darren daz dazza, darryl
    daz dazza, david davo, deborah deb debs, dimitri jim dimi, dominic dom, edward ted ned eddie,
    elizabeth liz lizzie libby beth, emmanuel manny, gabrielle gabby, gareth gaz, garry gaz gazza,
    gary gaz gazza, geoff jeff, geoffrey jeff, georgia georgie, georgina georgie gina, giovanni gio
    john, giuseppe joe, graeme graham, gurpreet gary, harpreet harry, harrison harry, henry harry,
    ian iain, isabella bella izzy, jacqueline jacqui jackie, james jim jimmy jamie, jason jase,
    jeremy jez jezza, jessica jess, john jack johnno, jonathan jono, jonathon jono, karen kaz,
    katarzyna kasia, katherine kate katie kath, kerry kez, kevin kev, konstantinos con kosta,
    lachlan lachie lachy lockie locky, lauren loz, lawrence laurie, leigh lee, lynette lyn,
    madeleine maddie maddy, madison maddie maddy, margaret meg maggie peggy, matthew matty, michael
    mick mike mickey, michelle shell, mitchell mitch, mohammad mohamad mohamed muhammad, mohammed mo
    moe mohamad mohamed mohammad muhammad, murray muz muzza, natalie nat, natasha tash, nathan nate,
    neil neal, nicole nic nikki, oliver ollie, olivia liv, patricia trish, patrick paddy, philippa
    pip, rebecca bec becky, richard dick rick, robert bob robbie robbo, rosalind ros, russell russ,
    sandeep sunny, sean shaun shawn, sebastian seb, sharon shaz shazza, shaun shawn, siobhan shiv,
    stephen stevo, steven stevo, stuart stu, suzanne sue suzie suzy, terence terry tez, terry tez,
    theresa tess, trevor trev, victoria tori vicky, warren waz wazza, wayne wayno, william bill
    billy will, zoey zoe
"""
_OFTEN_WITH_AN_ENGLISH_NAME = frozenset(
    """
    bai bui cai cao chan chang chen cheng cheung chin chiu cho choi chong chow chu chua chung cui
    dang deng ding dinh do dong du duong fan feng fong fu gao goh gu guo han he ho hoang hong hsu hu
    huang huynh jeong jiang jin jung kang kim koh kong kwok kwon lai lam lau le lee lei leung li
    liang lim lin liu lo lu luo luong ly ma mak meng mo ng ngo nguyen ong pan park peng pham phan
    qian qiao qin qiu ren shao shen shi song su sun tam tan tang tao teo tian tong tran truong tsang
    tse vo vu wang wei wong wu xia xiao xie xiong xu xue yan yang yao yap ye yeung yin yip yoon yu
    yuan yuen zeng zhang zhao zheng zhong zhou zhu zhuang zou
    """.split()  # noqa: SIM905
)
# One or two, of Chinese, Korean or Vietnamese. A second does not end as Kane or Kylie does.
_ONSET, _CODA = "(?:[cgknpstz]h|ng|t[rs]|[^aeiou]w?)?", "(?:ng|nh|[cmnkpt])"
_SYLLABLES = re.compile(
    f"{_ONSET}[aeiouy]{{1,3}}{_CODA}?(?:{_ONSET}(?:[aeiouy]{{1,3}}{_CODA}|[aeu]?[iu]|i?ao|u[ao]))?"
)
_ALSO_ENGLISH = {"bruce", "damon", "dean", "grace", "iris", "jasmine", "logan", "mia", "oscar"}
_LONG_SURNAME = 10
_UMLAUTS = re.compile("(?<=[aou])e(?=.)")
_SOUNDS = {"ph": "f", "v": "f", "ck": "k", "c": "k", "z": "s", "ie": "i", "ey": "i", "y": "i"}
SHORTEST_TYPO, SHORTEST_SURE_TYPO = 3, 5


class Likeness(IntEnum):
    """`SUSPECT` never links. `FAINT` needs a contact, or to be a sale's word for someone listed."""

    NONE = 0
    SUSPECT = 1
    FAINT = 2
    LOOSE = 3
    CLOSE = 4
    SAME = 5


def likeness(one: PersonName, other: PersonName) -> Likeness:
    if "".join(one.words) == "".join(other.words):
        return Likeness.SAME
    if sorted(one.words) == sorted(other.words):
        return Likeness.LOOSE
    if leaves_out(one, other):
        is_one_word = min(len({*one.words}), len({*other.words})) == 1
        return max(Likeness.SUSPECT if is_one_word else Likeness.FAINT, _in_order(one, other))
    return _in_order(one, other)


def leaves_out(one: PersonName, other: PersonName) -> bool:
    """Whether one has only some of the other's words."""
    ours, theirs = set(one.words), set(other.words)
    return ours < theirs or theirs < ours


def _in_order(one: PersonName, other: PersonName) -> Likeness:
    if not (surname := _of_surnames(one, other)):
        short, long = sorted((one.family[0], other.family[0]), key=len)
        is_cut_short = one.given[0] == other.given[0] and len(short) == 1 and long[0] == short
        return Likeness.FAINT if is_cut_short else Likeness.NONE
    if one.given[0] == letters_of(other) or other.given[0] == letters_of(one):
        return Likeness.LOOSE if surname == Likeness.SAME else Likeness.SUSPECT
    given = max(of_given_names(a, b) for a in one.given for b in other.given)
    if not given and (_goes_by(one, other) or _goes_by(other, one)):
        return min(Likeness.FAINT, surname)
    # Thi Lan is not Thi Hoa.
    middles = (of_given_names(a, b) for a, b in zip(one.middle, other.middle, strict=False))
    if given < Likeness.CLOSE and surname < Likeness.SAME:
        ours, theirs = one.given[0], other.given[0]
        is_one_start = theirs[0] in initials(ours) and ours[0] in initials(theirs)
        given = min(given, Likeness.FAINT if is_one_start else Likeness.SUSPECT)
    return min(given, surname, Likeness.CLOSE) if all(middles) else Likeness.NONE


def _goes_by(one: PersonName, other: PersonName) -> bool:
    """Whether the other's given name may be this one's middle name, or both run together."""
    if other.middle or len(other.given[0]) == 1:
        return False
    return any(
        of_given_names(given, other.given[0]) > Likeness.SUSPECT for given in later_names(one)
    )


def letters_of(name: PersonName) -> str | None:
    """TJ for Thomas James, but not Jo for James Oliver."""
    letters = "".join(word[0] for word in (name.given[0], *name.middle))
    return letters if name.middle and not is_known(letters) else None


def later_names(name: PersonName) -> list[str]:
    middle = [word for word in name.middle if len(word) > 1]
    return [*middle, name.given[0] + middle[0]] if middle else []


def may_have_married(one: PersonName, other: PersonName) -> bool:
    """A short word that is no known given name may be a family's, written first."""
    given = one.given[0]
    is_given = len(given) >= SHORTEST_SURE_TYPO or is_known(given)
    return (
        is_given
        and (given, one.middle) == (other.given[0], other.middle)
        and one.family != other.family
    )


def may_go_by(one: PersonName, other: PersonName) -> bool:
    """As Xiaoming Zhou may go by Simon, or Siddharth Kulkarni by Sid K."""
    ours, theirs = one.given[0], other.given[0]
    if one.family != other.family:
        short, long = sorted("".join(name.family) for name in (one, other))
        is_cut_short = long.startswith(short) and (len(short) == 1 or len(long) >= _LONG_SURNAME)
        is_one_start = is_cut_short and ours[:3] == theirs[:3]
        return is_one_start and of_given_names(ours, theirs) > Likeness.SUSPECT
    are_both_kinds = {english_or_not(one), english_or_not(other)} == {"english", "romanised"}
    return are_both_kinds and len({one.sex, other.sex} - {None}) < 2


def english_or_not(name: PersonName) -> Literal["english", "romanised"] | None:
    """Of the given name of someone who may well have both. None if it could be either, as Lan."""
    given = name.given[0]
    if name.family[0] not in _OFTEN_WITH_AN_ENGLISH_NAME or len(given) == 1:
        return None
    is_romanised = _SYLLABLES.fullmatch(given)
    if is_known(given) or given in _ALSO_ENGLISH:
        return "english" if len(given) > SHORTEST_TYPO or not is_romanised else None
    return "romanised" if is_romanised else None


def are_two_names(one: PersonName, other: PersonName) -> bool:
    """Rather than two slips for a third."""
    if likeness(one, other) > Likeness.SUSPECT:
        return False
    given, theirs = one.given[0], other.given[0]
    are_known = given != theirs and is_known(given) and is_known(theirs)
    return are_known or OSA.distance("".join(one.words), "".join(other.words)) != 2


@lru_cache(maxsize=65_536)
def of_given_names(one: str, other: str) -> Likeness:
    short, long = sorted((one, other), key=len)
    if one == other:
        return Likeness.SAME
    if len(short) == 1:
        if long.startswith(short):
            return Likeness.LOOSE
        return Likeness.FAINT if short in formal_initials(long) else Likeness.NONE
    is_usual = long in _usual_forms().get(short, ()) or short in _usual_forms().get(long, ())
    if is_usual or long in formal_names(short) or short in formal_names(long):
        if len(short) < len(long) and (short[:2] == long[:2] or short in long):
            return Likeness.CLOSE
        return Likeness.LOOSE if is_usual or sound(one) == sound(other) else Likeness.FAINT
    if sound(one) == sound(other):
        return Likeness.LOOSE
    are_siblings = not formal_names(one).isdisjoint(formal_names(other))
    is_akin = clipped(short) in clippings(long) or outline(short) == outline(long)
    is_mistyped = short in forms_of_typo(long) or long in forms_of_typo(short)
    is_guess = are_siblings or is_mistyped or (is_akin and not (is_known(short) and is_known(long)))
    guess = Likeness.FAINT if is_guess else Likeness.NONE
    return max(_of_given_typo(short, long), guess)


def outline(given: str) -> str:
    """The same for Mohammed and Muhamad. A short name has too few consonants to go by."""
    if len(given) < SHORTEST_SURE_TYPO:
        return given
    return sound(given[0] + re.sub("[aeiou]", "", given[1:-1])) + given[-1]


def initials(given: str) -> set[str]:
    return {form[0] for form in (given, *other_forms(given))}


def formal_initials(given: str) -> set[str]:
    """W for Bill."""
    usual = (name for name in formal_names(given) if given in _usual_forms().get(name, ()))
    return {name[0] for name in usual} - {given[0]}


def clipped(given: str) -> str:
    """What is left of a longer name in "Raj", "Fitzy" or "Stavo"."""
    return re.sub(r"(?<=...)(ie|y|o)$", "", given)


def clippings(given: str) -> list[str]:
    return [given[:length] for length in range(3, min(len(given) - 1, 6))]


def _of_given_typo(short: str, long: str) -> Likeness:
    """Daniel and Daniela, or Mario and Maria, may be married and share a phone."""
    typo = _of_typo(short, long)
    if is_known(short) and is_known(long):
        most = Likeness.SUSPECT if len(short) == len(long) else Likeness.FAINT
        return min(typo, most) if short[-1] == long[-1] else Likeness.NONE
    is_ending = short[-1] != long[-1] and short[: len(long) - 1] == long[:-1]
    ending = long[-1] + short[len(long) - 1 :]
    return min(typo, Likeness.SUSPECT) if is_ending and set(ending) <= set("aeo") else typo


def _of_surnames(one: PersonName, other: PersonName) -> Likeness:
    if not set(surnames(one)).isdisjoint(surnames(other)):
        return Likeness.SAME
    if set(one.family) <= set(other.words[1:]) or set(other.family) <= set(one.words[1:]):
        return Likeness.LOOSE
    return max(_of_typo(a, b) for a in surnames(one) for b in surnames(other))


def _of_typo(one: str, other: str) -> Likeness:
    """Chen may be Chan, but Cehn and Chenn are nobody else."""
    longest = max(len(one), len(other))
    if longest < SHORTEST_TYPO or OSA.distance(one, other, score_cutoff=1) != 1:
        return Likeness.NONE
    if one[1:] == other[1:]:  # Such as Mandeep and Sandeep, or Zhang and Chang.
        return Likeness.SUSPECT
    is_slip = longest >= SHORTEST_SURE_TYPO or (set(one) == set(other) and longest > SHORTEST_TYPO)
    return Likeness.LOOSE if is_slip else Likeness.FAINT


def surnames(name: PersonName) -> tuple[str, ...]:
    """A middle name may be the start of it, as in "Mc Alderney", and Mueller is Müller."""
    family = "".join(name.family)
    plain = _UMLAUTS.sub("", re.sub("^mac(?=....)", "mc", family))
    return family, plain, *(word + family for word in name.middle[-1:])


@lru_cache(maxsize=8192)
def sound(given: str) -> str:
    """The same for Stephen and Steven, or Catherine and Katherine."""
    spelt = re.sub("|".join(_SOUNDS), lambda found: _SOUNDS[found[0]], given)
    return re.sub(r"(.)\1+", r"\1", spelt[0] + spelt[1:].replace("h", ""))


@lru_cache(maxsize=8192)
def formal_names(given: str) -> frozenset[str]:
    """Those of which it may be a nickname."""
    return frozenset(_nicknames().canonicals_of(given))


@lru_cache(maxsize=8192)
def other_forms(given: str) -> frozenset[str]:
    formal = formal_names(given)
    return formal.union(*map(_nicknames().nicknames_of, (given, *formal)))


@lru_cache(maxsize=8192)
def forms_of_typo(given: str) -> frozenset[str]:
    """Bill and the rest, for Wililam."""
    if len(given) < SHORTEST_SURE_TYPO or is_known(given):
        return frozenset()
    near = process.extract(given, _formal_names(), scorer=OSA.distance, score_cutoff=1, limit=None)
    meant = (name for name, *_ in near if name[0] == given[0])
    return frozenset().union(*map(_nicknames().nicknames_of, meant))


@cache
def _formal_names() -> list[str]:
    return sorted(_nicknames().nickname_lookup)


@lru_cache(maxsize=8192)
def is_known(given: str) -> bool:
    return bool(other_forms(given))


@cache
def _usual_forms() -> dict[str, set[str]]:
    return {formal: set(short) for formal, *short in map(str.split, _SHORT_FORMS.split(","))}


@cache
def _nicknames() -> NickNamer:
    known = NickNamer().nickname_lookup
    ours = {name: {*known.get(name, ()), *short} for name, short in _usual_forms().items()}
    return NickNamer(nickname_lookup={**known, **ours})
