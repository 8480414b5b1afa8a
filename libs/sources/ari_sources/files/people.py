"""The names and contact details of people and agencies."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ari_common.model.contacts import email_address, phone_number
from ari_common.text import web_url
from ari_sources.files.names import MAX_NAME_LENGTH, ordinary_case, read_name
from ari_sources.files.values import needed, problem, words

Name = tuple[str, str]
"""First and last. One of them may be empty."""

_PARTICLES = {"da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la", "le", "st"}
_PARTICLES |= {"ten", "ter", "van", "von"}
# These are given or middle names too, unless they are written in lower case.
_SMALL_PARTICLES = _PARTICLES | {"al", "bin", "binte", "binti", "das", "do"}
_NOBODY = re.compile(
    r"( ?(unknown|tb[acd]|vacant|n a|not (known|applicable|available|disclosed|provided|specified)"
    r"|undisclosed|withheld|private(ly)?( (sale|seller|treaty|vendor|listing))?|sold privately"
    r"|((for sale|sold|sale) by )?(the )?(owner|vendor)( sale)?|off market|other"
    r"|(no|unknown|other|another|out of area) (agent|agency|office)( (involved|recorded))?)\b)+"
)
_TITLE = re.compile(r"(mr|mrs|ms|miss|mx|dr)\b\.? ?", re.IGNORECASE)
_SUFFIX = re.compile(r",? (jn?r|sn?r|ii|iii|iv|v|oam|lrea)\.?$", re.IGNORECASE)
_AWARD = (
    r"(?:MBA|JP|CEA|CPA|CPM|[AF]?REI(?:V|Q|NSW|WA|SA)?|[AF]API|[GFM]AICD|Esq|LLB|Ph\.?D|B\.?Bus"
)
_AWARD += r"|B\.?Comm?|B\.?Sc)\.?"
# Mba is a surname too, so bare letters must be in their own case.
_LETTERS = re.compile(rf"(?: {_AWARD}|(?i:, ?{_AWARD}| ?\((?:{_AWARD}[, ]*)+\)))+$")
_AND = re.compile(r" ?[&+] ?| and ", re.IGNORECASE)
_ONE_PERSON = re.compile(rf"(?:(?! ?[&+;/|]| ?\band ).){{1,{MAX_NAME_LENGTH}}}", re.IGNORECASE)
_SURNAME_FIRST = re.compile(r"[^ ,]+, ?[^,]+")
_EMOJI = re.compile("[\u2600-\u27bf\u2b50\ufe0f\U0001f000-\U0001faff]")
_ONE_WORD = re.compile(r"[^ ,]*")
_GIVEN_NAME_ALONE = re.compile(rf"({_TITLE.pattern})?[^ ,]*", re.IGNORECASE)
_BETWEEN_PEOPLE = re.compile(r" ?[;/|] ?")
_NOT_ONLY_A_NAME = re.compile(
    r"[@<>]|\d{4}|\)$| - "
    r"|\b(principal|director|manager|agents?|consultant|auctioneer|department|office|pty|ltd"
    r"|team|group|sisters|family|partners|associates|centre|desk|display|reception|admin"
    r"|enquiries|agency|realty|real ?estate|property|properties|residential|commercial|projects"
    r"|rentals|leasing)\b|^sales\b(?!,|$)|^the .* brothers$|\bbros\b|(&|\band) (co|sons?)\b\.?$"
    r"|, ?(licensee|partner|owner|associate|assistant|sales|cea|mba|jp|areiv?)\b",
    re.IGNORECASE,
)
_NUMBER = r"(?:\+61 ?\(?0?|\(?0)[23478]\)?(?:[ .-]?\d){8}|1[38]00(?:[ -]?\d){6}|13(?: ?\d){4}"
_LISTED_PHONE = re.compile(rf"(?P<is_private>\b(?:f|fax|h|home|ah): ?)?(?P<number>{_NUMBER})(?!\d)")
_BETWEEN_PHONES = re.compile(
    r"(\b([mptwo]|mob|mobile|ph|phone|tel|work|office|direct|bh|or|and)\b|\W)*"
)
_FOOTER = re.compile(
    r"((grand |sub ?)?totals?|count|average|end of \w+)\W*[\d, ]*(rows|records)?\W*"
    r"|(source|notes?|total)s?:.*|(generated|exported|printed)( (on|by|at|from)\b|:| \d).*"
    r"|page \d.*|\(?[\d,]+ (rows|records)\b.*|[#*].*",
    re.IGNORECASE,
)


@lru_cache(maxsize=256)
def agency_name(text: str) -> str:
    """The case is kept, since capitals are often initials."""
    if _FOOTER.fullmatch(text):
        raise ValueError("looks like a total or a note, not a name")
    if is_nobody(text):
        raise ValueError("is not a name")
    return read_name(text)


@lru_cache(maxsize=256)
def is_nobody(text: str) -> bool:
    """Whether the text only says that there is no agent or agency, as "Private sale" does."""
    return bool(_NOBODY.fullmatch(words(text)))


def names(full: str, first: str, last: str) -> list[Name]:
    """The people that a row's name cells give. "Pat and Sam Lee" are Pat Lee and Sam Lee."""
    full, first, last = _name(full, 2), _name(first, 2), _name(last, 1)
    if full and last and not first and words(last) not in words(full):
        first = full  # A column headed "Name" beside one headed "Surname".
    if (first and last) or not full:
        return _paired(first, last) if first or last else []
    full = full.strip(" ,;/|&+") if " " in full else full
    return [name for part in _BETWEEN_PEOPLE.split(full) if part for name in _people(part, full)]


def position(text: str) -> str:
    if _TITLE.fullmatch(text):
        raise ValueError("is a form of address, not a job")
    return read_name(text)


@lru_cache(maxsize=4096)
def phone(text: str) -> str:
    if number := phone_number(text):
        return number
    raise ValueError("is not one phone number with its area code")


def one_phone_each(cells: Mapping[str, str], notes: list[str]) -> dict[str, str]:
    """The cells "phone" and "mobile", with the numbers of one that holds several put by kind.

    A number that is alone in its cell stays there.
    """
    listed = {field: _phones(cells[field]) for field in ("phone", "mobile") if field in cells}
    sorted_out = {field: cells[field] for field, numbers in listed.items() if not numbers}
    for field, numbers in listed.items():
        for number in numbers:
            kind = "mobile" if number.startswith("04") else "phone"
            if not sorted_out.get(kind):
                sorted_out[kind] = number
            elif phone_number(sorted_out[kind]) != number:
                notes.append(problem(field, number, f"is left out, since there is another {kind}"))
    return sorted_out


def _phones(text: str) -> list[str]:
    """Those of "M: 0491 570 156 / P: 02 5550 1100", but no fax or home number. Else none."""
    found = list(_LISTED_PHONE.finditer(text := text.lower()))
    if len(found) < 2 or not _BETWEEN_PHONES.fullmatch(_LISTED_PHONE.sub(" ", text)):
        return []
    numbers = (phone_number(each["number"]) for each in found if not each["is_private"])
    return list(filter(None, numbers))


def email(text: str) -> str:
    if address := email_address(text):
        return address
    raise ValueError("is not one email address")


def link(text: str) -> str:
    is_file_name = re.fullmatch(r"[^/]+\.(jpe?g|png|gif|webp|svg|mp4)", text, re.IGNORECASE)
    if not is_file_name and (url := web_url(text)):
        return url
    raise ValueError("is not an http or https address")


def _name(text: str, fewest_words: int) -> str:
    if not text or is_nobody(text):
        return ""
    text = " ".join(_EMOJI.sub(" ", text).split()) or text
    text = _ONE_PERSON.sub(lambda each: _without_letters(each[0], fewest_words), text)
    if _NOT_ONLY_A_NAME.search(text) or _FOOTER.fullmatch(text):
        raise ValueError(f"name {text[:60]!r} is not just a person's name")
    return ordinary_case(needed("name", text, read_name))


def _without_letters(name: str, fewest_words: int) -> str:
    """Unless that leaves too little of a name: "Lee, JP" has initials."""
    bare = _LETTERS.sub("", name)
    return bare if len(bare.split()) >= fewest_words else name


def _untitled(name: str) -> str:
    title = _TITLE.match(name)
    return name[title.end() :] if title and " " in name[title.end() :] else name


def _paired(first: str, last: str) -> list[Name]:
    """Each given name with the one surname, or with its own."""
    given, surnames = _AND.split(first), _AND.split(last)
    if len(given) == len(surnames) == 1:
        return [(_untitled(first), _untitled(last))]
    given = [_TITLE.sub("", name, count=1) if _TITLE.match(name) else name for name in given]
    surnames *= len(given) if len(surnames) == 1 else 1
    if len(given) != len(surnames) or not all(given + surnames):
        raise _not_in_full(f"{first} {last}".strip())
    return list(zip(given, surnames, strict=True))


def _people(text: str, cell: str) -> list[Name]:
    """One person, a couple with one surname, or a list of full names."""
    *others, final = parts = [part.strip(" ,") for part in _AND.split(text)]
    is_couple = bool(others) and all(map(_GIVEN_NAME_ALONE.fullmatch, others))
    # "Pat, Jo & Sam Lee" may be three of one family.
    is_one_style = len({bool(_SURNAME_FIRST.fullmatch(part)) for part in parts}) == 1
    is_list = is_one_style and not is_couple and not any(map(_ONE_WORD.fullmatch, parts))
    if not others and text == cell:
        return _between_commas(text)
    if is_list:
        return [name for part in parts for name in _between_commas(part)]
    if others and text.count(",") == others[0].count(",") == 1 and " " not in final:
        last, _, first = text.partition(",")  # "Lee, Pat and Sam"
        return _paired(first.strip(), last.strip())
    if "," in text or not is_couple:
        raise _not_in_full(cell)
    first, last = _split(_untitled(ordinary_case(final)))
    *couple, _ = _paired(" & ".join([*others, first]), _SUFFIX.sub("", last))
    return [*couple, (first, last)]


def _not_in_full(text: str) -> ValueError:
    return ValueError(f"name {text[:60]!r} does not give each person's name in full")


def _between_commas(text: str) -> list[Name]:
    parts = re.split(" ?, ?", text := _untitled(text))
    if len(parts) == 1 or not all(" " in part for part in parts):
        return [_split(ordinary_case(text))]
    # "Di Stefano, Maria Rosa" is one person, though Di and Van are given names too.
    if len(parts) == 2 and not _is_full_name(parts[0]):
        raise ValueError(f"name {text[:60]!r} may be one person or two; put a / between two")
    return [_split(_untitled(ordinary_case(part))) for part in parts]


def _is_full_name(text: str) -> bool:
    first, _, rest = text.partition(" ")
    return bool(rest) and first.lower() not in _PARTICLES


def _split(name: str) -> Name:
    suffix = _SUFFIX.search(name)
    if suffix and (
        suffix[1] not in "Vv" or _is_full_name(name[: suffix.start()].replace(", ", ","))
    ):
        first, last = _split(name[: suffix.start()])
        return first, f"{last} {suffix[1].upper() if suffix[1][0] in 'Ii' else suffix[1]}".strip()
    if "," in name:
        last, _, first = (part.strip() for part in name.partition(","))
        # Capitals after a full name may be letters that are not known here.
        if "," in first or (first.isupper() and len(first) > 1 and _is_full_name(last)):
            raise ValueError(f"name {name[:60]!r} is not just one person's name")
        return ordinary_case(first), ordinary_case(last)
    parts = name.split()
    if not parts:
        raise ValueError("name has only letters that follow a name")
    end = max(len(parts) - 1, 1)
    after = 2 if words(parts[0]) in ("maria", "mar\xeda") else 1  # Maria del Carmen is one name.
    start = next((at for at in range(after, end) if parts[at] in _SMALL_PARTICLES), end)
    while start > 1 and parts[start - 1].lower() in _PARTICLES:
        start -= 1
    return " ".join(parts[:start]), " ".join(parts[start:])
