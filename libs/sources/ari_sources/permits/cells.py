"""Undoes what spreadsheets do to values, or says why a value cannot be trusted."""

import re
from functools import lru_cache

from ari_common.text import web_url
from ari_sources.files.names import is_error
from ari_sources.files.numbers import is_rounded, read_number
from ari_sources.permits.values import LONGEST_NUMBER

_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_MADE_A_DATE = re.compile(rf"\d\d?-{_MONTH}(-\d+)?|{_MONTH}-\d\d|\d\d?/\d\d?/(19|20)\d\d")
_MADE_A_FRACTION = re.compile(r"(\d{5,})\.00?")
_SIGNIFICANT = re.compile("[1-9]")
_GROUPED = re.compile(r"\d{1,3}(,\d{3})+")
_FOOTER = re.compile(
    r"(grand |sub-?)?totals?\b|(count|page|printed|generated|exported|source|note)[: ]"
    r"|[\d,]+ (record|row|permit|result)",
    re.IGNORECASE,
)
_CURRENCY = re.compile(r"^usd?\s?|\s?usd$", re.IGNORECASE)
_AS_TEXT = "format the column as text"


def read_id(text: str) -> str:
    """Like each reader here, it raises a ValueError that completes a sentence about the text."""
    if is_rounded(text):
        raise ValueError(f"has been rounded by a spreadsheet; {_AS_TEXT}")
    if _MADE_A_DATE.fullmatch(text):
        raise ValueError(f"has been made a date by a spreadsheet; {_AS_TEXT}")
    text = read_text(text).removeprefix("'")
    return whole[1] if (whole := _MADE_A_FRACTION.fullmatch(text)) else text


def read_permit_number(text: str) -> str:
    """A word such as "Pending" would make one permit of all the rows that have it."""
    if not _SIGNIFICANT.search(text) or _FOOTER.match(text) or len(text) > LONGEST_NUMBER:
        raise ValueError("is not a permit number")
    return read_id(text.replace(",", "") if _GROUPED.fullmatch(text) else text)


def read_text(text: str) -> str:
    if text.startswith("#") and is_error(text):
        raise ValueError("is a spreadsheet's error")
    return text


@lru_cache(maxsize=16_384)
def read_whole(text: str) -> str:
    """A house or unit number, which may have been saved as 12.0 or 1,200."""
    text = re.sub(r"^(\d+)\.00?$", r"\1", read_id(text))
    return text.replace(",", "") if _GROUPED.fullmatch(text) else text


def read_zip(text: str) -> str:
    text = read_whole(text)
    return text.zfill(5) if re.fullmatch(r"[1-9]\d{2,3}", text) else text


@lru_cache(maxsize=100_000)
def read_amount(text: str) -> float:
    amount = read_number(_CURRENCY.sub("", text.removeprefix("'")))
    if not 0 <= amount < 10**12:
        raise ValueError("is not a cost that can be believed")
    return float(abs(amount))


def read_link(text: str) -> str:
    if not (url := web_url(text)):
        raise ValueError("is not an http or https address")
    return url
