"""Makes outside values safe to store and to show."""

import re
import unicodedata
from functools import partial
from urllib.parse import urlsplit

import slugify as slugs
from selectolax.lexbor import LexborHTMLParser

from ari_common.secrets import redact

LONGEST_LINE = 500
LONGEST_PROSE = 20_000
LONGEST_URL = 2_000
LONGEST_REASON = 400

# Postgres refuses NUL and lone surrogates; the other control characters are never meant.
_PLAIN = re.compile("[A-Za-z0-9 ]*")
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_PLAIN_URL = re.compile(r"https?://[a-z0-9.-]{1,250}(/[!-~]{0,1000})?")
_BLOCKS = "br, p, div, li, tr, h1, h2, h3, h4, h5, h6, blockquote"

# Left to choose, it would spell other scripts by whichever package happens to be installed.
slugify = partial(slugs.slugify, backend="text-unidecode")


def slug_words(text: str) -> list[str]:
    """Those of its slug. Most text is plain, and needs none of the work of spelling it."""
    return (
        text.lower().split() if _PLAIN.fullmatch(text) else slugify(text).replace("-", " ").split()
    )


def one_line(text: str, limit: int = LONGEST_LINE) -> str:
    return " ".join(unicodedata.normalize("NFC", _UNSTORABLE.sub("", text)).split())[:limit]


def reason(text: str) -> str:
    """An explanation that is fit for the log."""
    return one_line(redact(text), LONGEST_REASON)


def prose(markup: str) -> str:
    """Plain paragraphs, separated by blank lines, from text that may hold HTML."""
    plain = _UNSTORABLE.sub("", markup)
    lines = (_without_tags(plain) if "<" in plain or "&" in plain else plain).splitlines()
    paragraphs = (one_line(line, LONGEST_PROSE) for line in lines)
    return "\n\n".join(filter(None, paragraphs))[:LONGEST_PROSE]


def _without_tags(markup: str) -> str:
    page = LexborHTMLParser(markup)
    page.strip_tags(["script", "style"])
    for block in page.css(_BLOCKS):
        block.insert_before("\n")
        block.insert_after("\n")
    return page.body.text() if page.body else ""


def web_url(text: str) -> str | None:
    """An http(s) address, or None. People often leave the scheme off."""
    if _PLAIN_URL.fullmatch(text):
        return text
    url = one_line(text, LONGEST_URL)
    if re.match(r"(//)?[\w-]+(\.[\w-]+)*\.[a-zA-Z]{2,}(/|$)", url):
        url = "https://" + url.removeprefix("//")
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname or " " in parts.netloc:
        return None
    return url.replace(" ", "%20")


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def percent_done(share: float) -> str:
    """Rounded down, so that 100% means all."""
    return f"{int(round(share * 100, 6))}% done"
