"""The numbers that can be dialled in a phone field, which a source may have filled in any way."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import phonenumbers

from ari_common.model.contacts import phone_key, phone_number

_LONGEST_FIELD = 200
# A slash or a comma ends a run, so that "9999 0000/1" does not become one long number.
_RUN = re.compile(
    r"""(?P<fax>\b(?:fax|f)[:. ]*)?
    (?P<digits>[+(]*\d[\d ()+.\u2010-\u2015-]*(?<![ (]))
    (?:[ ,;(]*(?:extension|extn?|x|\#)[.:= ]*(?P<extension>\d{1,5})(?!\d))?
    (?P<fax_after>[ ]*\(fax\))?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


class Phone(NamedTuple):
    label: str
    uri: str


def phones_in(*fields: str | None) -> list[Phone]:
    """Each once, in the order written. A fax, or what is not a whole number, is left out."""
    return list(dict.fromkeys(phone for field in fields if field for phone in _in_field(field)))


@lru_cache(maxsize=1024)
def _in_field(field: str) -> list[Phone]:
    found: list[Phone] = []
    text = " ".join(unicodedata.normalize("NFKC", field).split())
    for run in _RUN.finditer(text if len(text) <= _LONGEST_FIELD else ""):
        if not (run["fax"] or run["fax_after"]) and (numbers := _split(run["digits"].split())):
            *others, last = numbers
            found += [*map(_phone, others), _phone(last, run["extension"])]
    return found


def _split(groups: list[str]) -> list[str]:
    """Numbers with only a space between them. With digits left over, any split is a guess."""
    for end in range(1, len(groups) + 1):
        if first := phone_number(" ".join(groups[:end]).strip(" .-")):
            if not any(map(str.isdigit, "".join(groups[end:]))):
                return [first]
            if rest := _split(groups[end:]):
                return [first, *rest]
    return []


def _phone(number: str, extension: str | None = None) -> Phone:
    digits = phonenumbers.normalize_digits_only(number)
    # 13, 1300 and 1800 numbers are dialled as they are written, without the country's code.
    uri = f"tel:{digits if number.startswith('1') else phone_key(number)}"
    if extension:
        return Phone(f"{number} ext. {extension}", f"{uri};ext={extension}")
    return Phone(number, uri)
