"""Hosts read only one `_redirects`, so the operator's rules share it with ARI's."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from ari_common.model.format import PAGES

NAME = "_redirects"
BEGIN = "# ari site rewrites the lines from here. Put yours before or after them."
END = "# End of the lines that ari site rewrites."

_PAGE = rf"(?:{'|'.join(PAGES)}|addresses|parcels)/[\w-]+"
# At the end, since the site may itself be under /agents/.
_ADDRESS = re.compile(rf"(?:^|/)({_PAGE})(?:/|/index\.html)?(?:[?#].*)?$")
_LIKE_OURS = re.compile(rf"\S*/{_PAGE}/ \S*/{_PAGE}/ \d+!?")


class Merged(NamedTuple):
    """`dropped` are the lines that went, and may have been the operator's."""

    lines: list[str]
    dropped: list[str]

    @property
    def rules(self) -> int:
        return sum(line.strip()[:1] not in ("", "#") for line in self.lines)


def merged(
    old: list[str], rules: list[str], removed: Iterable[str], paths: Container[str]
) -> Merged:
    """Puts `rules` in place of ARI's last, in a build that has `paths` and has lost `removed`.

    The operator's rule goes with any page that it names, which may be an erased person's.
    """
    before, former, after = _parts(old)
    forwarded = {_page_in(rule, 0) for rule in rules}
    lost = {_page_in(line, 0) for line in (*former, *removed)} - forwarded
    gone = {page for page in lost if page and f"{page}/index.html" not in paths}
    dropped = [line for line in before + after if {_page_in(line, 0), _page_in(line, 1)} & gone]
    lines = [
        *(line for line in before if line not in dropped),
        *(BEGIN, *rules, END),
        *(line for line in after if line not in dropped),
    ]
    if not _is_marked(old):
        dropped += (line for line in former if _page_in(line, 0) not in forwarded)
    return Merged(lines, dropped)


def _parts(lines: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Before ARI's lines, those, and after. ARI's are of its form, and within any marks."""
    begin, end = (lines.index(BEGIN), lines.index(END)) if _is_marked(lines) else (0, len(lines))
    block = [line for line in lines[begin:end] if line not in (BEGIN, END)]
    theirs = [line for line in block if not _LIKE_OURS.fullmatch(line)]
    return lines[:begin], [*filter(_LIKE_OURS.fullmatch, block)], theirs + lines[end + 1 :]


def _is_marked(lines: list[str]) -> bool:
    return BEGIN in lines and END in lines and lines.index(BEGIN) < lines.index(END)


def _page_in(line: str, column: int) -> str | None:
    found = _ADDRESS.search("".join(line.split()[column : column + 1]))
    return found[1] if found else None
