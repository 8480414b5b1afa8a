"""Fallback templates and prompts: Jinja files, any of which the user can replace."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ari_common.errors import AriError
from ari_common.model.facts import Facts, fingerprint
from ari_common.text import counted

if TYPE_CHECKING:
    import jinja2

BUILT_IN = Path(__file__).with_name("templates")
LARGEST_TEMPLATE = 100_000

_BLANK_LINE = re.compile(r"\n\s*\n")


class Templates:
    """Read once, so that a version always names the words that were used."""

    def __init__(self, folder: Path | None) -> None:
        self._paths = _paths(BUILT_IN)
        own = _paths(folder) if folder else {}
        for name in own.keys() - self._paths.keys():
            known = ", ".join(path.name for path in self._paths.values())
            raise AriError(f"{own[name]} replaces no template. The names are {known}.")
        self._paths |= own
        self.sources = {name: _read(path) for name, path in self._paths.items()}
        self._versions = {name: fingerprint(source) for name, source in self.sources.items()}

    def fallback(self, kind: str, facts: Facts) -> str:
        """Only blank lines count, so a template can be laid out freely."""
        blocks = _BLANK_LINE.split(self._render(f"{kind}.fallback", facts))
        return "\n\n".join(filter(None, (" ".join(block.split()) for block in blocks)))

    def fallback_version(self, kind: str) -> str:
        return self._versions[f"{kind}.fallback"]

    def prompt(self, name: str, facts: Facts) -> str:
        known = {key: value for key, value in facts.items() if value not in (None, [])}
        parts = [name, "period"] if name == "system" and "period_end" in facts else [name]
        rendered = (self._render(f"{part}.prompt", facts | {"facts": known}) for part in parts)
        return "\n".join(rendered).strip()

    def prompt_version(self, kind: str) -> str:
        return fingerprint([self._versions["system.prompt"], self._versions[f"{kind}.prompt"]])

    def parse_all(self) -> None:
        for name, source in self.sources.items():
            with self._blamed(name):
                _compiled(source)

    def _render(self, name: str, values: Facts) -> str:
        with self._blamed(name):
            return _compiled(self.sources[name]).render(values)

    @contextmanager
    def _blamed(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # A template is a program, and can raise anything.
            line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
            raise AriError(f"{self._paths[name]}{line}: {error}") from error


def dollars(amount: int) -> str:
    return f"${amount:,}"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


@lru_cache(maxsize=64)
def _compiled(source: str) -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
    environment.filters |= {"counted": counted, "dollars": dollars, "listed": listed}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    # Copying the built-in globals into each rendering would take longer than the rendering.
    template = environment.from_string(source)
    template.globals = {}
    return template


def _paths(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise AriError(f"ARI_MODEL_TEMPLATES is {folder}, which is not a folder.")
    return {path.stem: path for path in sorted(folder.glob("[!.]*.j2"))}


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_TEMPLATE:
            raise AriError(f"{path} is larger than {LARGEST_TEMPLATE:,} bytes.")
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise AriError(f"Cannot read {path} as UTF-8 text: {error}.") from None
