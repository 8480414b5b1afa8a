"""Hosts read only one `_redirects`, so the operator's rules share it with ARI's."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from ari_common.model.format import PAGES

NAME = "_redirects"
BEGIN = "# ari site rewrites the lines from here. Put yours before or after them."
END = "# End of the lines that ari site rewrites."

_PAGE = re.compile(rf"\b(?:{'|'.join(PAGES)})/[\w-]+")
_LIKE_OURS = re.compile(rf"\S*/{_PAGE.pattern}/ \S*/{_PAGE.pattern}/ 301!?")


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

    The operator's rule goes with the page that it leads to, since it may name an erased person.
    """
    before, former, after = _parts(old)
    forwarded = {_page_in(rule, 0) for rule in rules}
    lost = {_page_in(line, 0) for line in (*former, *removed)} - forwarded
    gone = {page for page in lost if page and f"{page}/index.html" not in paths}
    dropped = [line for line in before + after if _page_in(line, 1) in gone]
    lines = [
        *(line for line in before if line not in dropped),
        *(BEGIN, *rules, END),
        *(line for line in after if line not in dropped),
    ]
    if not _is_marked(old):
        dropped += (line for line in former if _page_in(line, 0) not in forwarded)
    return Merged(lines, dropped)


def _parts(lines: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Before ARI's lines, those, and after. Where the marks are missing, only their form tells."""
    if _is_marked(lines):
        begin, end = lines.index(BEGIN), lines.index(END)
        return lines[:begin], lines[begin + 1 : end], lines[end + 1 :]
    others = (line for line in lines if line not in (BEGIN, END) and not _LIKE_OURS.fullmatch(line))
    return [], [*filter(_LIKE_OURS.fullmatch, lines)], [*others]


def _is_marked(lines: list[str]) -> bool:
    return BEGIN in lines and END in lines[lines.index(BEGIN) :]


def _page_in(line: str, column: int) -> str | None:
    found = _PAGE.search("".join(line.split()[column : column + 1]))
    return found[0] if found else None
