"""Finds email addresses and phone numbers in free text, however they are spelled."""

import re
from collections.abc import Collection

from ari_common.model.permits.names import bare_parcel

REMOVED = "[removed]"

_AT = r"(?: ?[@\uff20] ?| ?[(\[{<] ?at ?[)\]}>] ?| at |%40)"
_DOT = r"(?:\.| ?[(\[{<] ?dot ?[)\]}>] ?| dot )"
_EMAIL = re.compile(
    rf"(?<![\w.+'-])[\w.+'-]{{1,64}}(?:(?: dot [\w-]{{1,64}})?{_AT}(?:[\w-]{{1,64}}{_DOT}){{1,4}}"
    r"(?:com|org|net|edu|us|info|biz|io|co|me|test|example)\b(?:\.[a-z]{2}\b)?"
    # Not a measure, such as 2x4@16.
    r"|@(?:[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b|gmail|yahoo|hotmail|aol|outlook|icloud))",
    re.IGNORECASE,
)
_MAY_HOLD_EMAIL = re.compile(r"[@\uff20%]|\bat\b", re.IGNORECASE)
_GAP = r"(?: ?[-./_\u2010-\u2015] ?| )?"
_PHONE = re.compile(
    r"\+[2-9](?:[-. ()]{0,2}\d){7,13}"
    rf"|(?<!\d)(?P<area>(?:\+?1{_GAP})?(?:\( ?\d{{3}} ?\)|\d{{3}}\)?){_GAP})?"
    rf"\d{{3}}{_GAP}\d{{4}}(?!\d)"
)
_MAY_HOLD_PHONE = re.compile(r"\d{3}\D{0,3}\d{4}|\+")
_SAYS_PHONE = re.compile(
    r"(?:\b(?:call|(?:tele)?phone|ph|tel|cell|mobile|fax|text|contact|reach|owner)|\[removed\])"
    r"(?:\W{1,3}(?:me|us|him|her|at|on|no|number|is|or))*\W{0,4}$",
    re.IGNORECASE,
)
_SAYS_ID = re.compile(
    r"\b(?:permit|parcel|apn|pin|folio|record|case|application|master|licen[cs]e|lic|invoice|job"
    r"|serial|model|noa|ahri|wo|order|id)s?(?:\W{1,2}(?:no|number|id))?\W{0,3}$",
    re.IGNORECASE,
)
_INSIDE_ID = re.compile(r"(?:\d[-./]|[A-Za-z]-|\$|\b[A-Z]{1,4})$")
_ID_GOES_ON = re.compile(r"[-.]\d|-[A-Z]{1,3}\b")
_WRITTEN_AS_A_PHONE = re.compile(r"(?:1\D)?(?:[2-9]\d\d\D+[2-9]\d\d\D+|[2-9]\d\d[-.])\d{4}")
_AFTER_DIGITS = re.compile(r"(?:\d[-.]|\$)$")
_UNIT = re.compile(r" ?(?:sq|s\.?f|ft|feet|lf|gal|amp|btu|cfm|psi|watt)", re.IGNORECASE)
_CONTEXT = 40


def without_emails(text: str, mark: str = REMOVED) -> str:
    return _EMAIL.sub(mark, text) if _MAY_HOLD_EMAIL.search(text) else text


def phones_in(text: str) -> set[str]:
    """The last seven digits of each, which are the same with or without an area code."""
    phones = (match for match in _PHONE.finditer(text) if _reads_as_phone(match, ()))
    return {bare_parcel(match[0])[-7:] for match in phones}


def without_phones(
    text: str, known: Collection[str], ids: Collection[str], *, only_known: bool = False
) -> str:
    """`known` are from `phones_in`. `ids` are the permit's own numbers and parcel, left bare."""

    def replacement(match: re.Match[str]) -> str:
        digits = bare_parcel(match[0])
        is_phone = digits not in ids and (
            digits[-7:] in known or (not only_known and _reads_as_phone(match, ids))
        )
        return REMOVED if is_phone else match[0]

    return _PHONE.sub(replacement, text) if _MAY_HOLD_PHONE.search(text) else text


def _reads_as_phone(match: re.Match[str], ids: Collection[str]) -> bool:
    number, before = match[0], match.string[max(0, match.start() - _CONTEXT) : match.start()]
    if number[0] in "+(" or _SAYS_PHONE.search(before):
        return True
    goes_on = _ID_GOES_ON.match(match.string, match.end())
    if _WRITTEN_AS_A_PHONE.fullmatch(number) and not (goes_on or _AFTER_DIGITS.search(before)):
        return not _UNIT.match(match.string, match.end())
    if not match["area"] or _SAYS_ID.search(before):
        return False
    if _INSIDE_ID.search(before) or goes_on:
        # Two phones may be written with only a stroke between them.
        return before.endswith("/") and not number.isdigit()
    if re.search(r"\d{3}\D+\d{3}\D+\d{4}", number):
        return True
    # Where permits or parcels have ten digits too, this is more likely another of those.
    digits = bare_parcel(number)
    is_like_an_id = any(id.isdigit() and len(id) == len(digits) for id in ids)
    return not is_like_an_id and bool(re.fullmatch(r"1?[2-9]\d\d[2-9]\d{6}", digits))
