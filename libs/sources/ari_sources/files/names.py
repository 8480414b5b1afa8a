"""Names as people type them."""

import re
import unicodedata

from ari_common.model.places import name_key

MAX_NAME_LENGTH = 100

# What a spreadsheet shows for a failed formula, and a formula that was saved as text.
_NOT_TEXT = re.compile(r"#[A-Z/0]+[!?]|#+|=.*")


def read_name(text: str) -> str:
    """With its case as written. A ValueError says why the text is no name."""
    name = unicodedata.normalize("NFC", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    if len(name) > MAX_NAME_LENGTH or not _has_letter(name) or is_error(name):
        raise ValueError(f"is not a name of at most {MAX_NAME_LENGTH} characters")
    return name


def _has_letter(name: str) -> bool:
    """One that will be left in the name's slug."""
    return bool(re.search("[A-Za-z]", name if name.isascii() else name_key(name)))


def is_error(text: str) -> bool:
    return text.startswith(("#", "=")) and bool(_NOT_TEXT.fullmatch(text))


def ordinary_case(name: str) -> str:
    """Gives "McMahons Point" for "MCMAHONS POINT". Mixed case is kept as written."""
    if not (name.isupper() or name.islower()):
        return name
    name = re.sub(r"(?<=\bMc)\w", lambda letter: letter[0].upper(), name.title())
    return re.sub(r"'S\b", "'s", name)
