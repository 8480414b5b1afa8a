"""Settings come from `ari.toml` and from `ARI_*` variables, which win."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_origin

import msgspec
from msgspec.structs import fields, replace

from ari_common.errors import AriError
from ari_common.runtime.settings import Settings
from ari_common.runtime.settings.section import Section
from ari_common.secrets import Secret

_SECTIONS: dict[str, type[Section]] = {
    field.name: field.type for field in fields(Settings) if isinstance(field.default, Section)
}
# By flat name: `model_api_key` is `api_key` of the section `model`.
TYPES = {field.name: field.type for field in fields(Settings) if field.name not in _SECTIONS} | {
    f"{section}_{field.name}": field.type
    for section, kind in _SECTIONS.items()
    for field in fields(kind)
}
_AS_JSON = ("weights", "imports")
# Python passes one on as a lone surrogate.
_STRAY_BYTE = re.compile(r"[\udc80-\udcff]")
_OF_KUBERNETES = re.compile(r"_SERVICE_(HOST|PORT)|_PORT($|_\d)")


def variable(name: str) -> str:
    return f"ARI_{name.upper()}"


def settings_file(home: Path) -> Path | None:
    return next((p for p in (Path("ari.toml"), home / "ari.toml") if p.is_file()), None)


def load_settings(environ: Mapping[str, str] = os.environ) -> Settings:
    from_variables = {
        name: _checked(name, text.strip(), variable(name))
        for name in TYPES
        if (text := environ.get(variable(name), "")).strip()
    }
    home = from_variables.get("home") or Settings().home
    path = settings_file(home)
    values = (_from_file(path) if path else {}) | from_variables
    # As `site_dir` is, these are beside the file that names them.
    folder = Path() if "imports" in from_variables or not path else path.parent
    values["imports"] = tuple(
        replace(watch, path=str((folder / os.path.expanduser(watch.path)).absolute()))  # noqa: PTH111
        for watch in values.get("imports", ())
    )
    return _replaced(Settings(), values)


def with_values(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """They are as a file would give them, by flat name. One that is no setting is passed over."""
    known = (name for name in values if name in TYPES)
    return _replaced(
        settings, {name: _checked(name, values[name], variable(name)) for name in known}
    )


def _replaced(settings: Settings, values: dict[str, Any]) -> Settings:
    for section, kind in _SECTIONS.items():
        names = [name for name in kind.__struct_fields__ if f"{section}_{name}" in values]
        own = {name: values.pop(f"{section}_{name}") for name in names}
        values[section] = replace(getattr(settings, section), **own)
    return replace(settings, **values)


def misspelt_variables(environ: Mapping[str, str] = os.environ) -> dict[str, str]:
    """Near misses only, since Kubernetes sets `ARI_*` variables of its own."""
    known = [variable(name) for name in TYPES]
    return {
        name: meant
        for name in environ
        if name.startswith("ARI_") and name not in known
        for meant in difflib.get_close_matches(name, known, n=1, cutoff=0.85)
    }


def unknown_variables(environ: Mapping[str, str] = os.environ) -> list[str]:
    """Those like no setting at all, but for the ones that Kubernetes sets for each service."""
    unknown = environ.keys() - map(variable, TYPES) - misspelt_variables(environ).keys()
    return sorted(n for n in unknown if n.startswith("ARI_") and not _OF_KUBERNETES.search(n))


def as_written(path: Path) -> dict[str, Any]:
    """By flat name, and not checked."""
    try:
        return dict(_flat(tomllib.loads(path.read_text(encoding="utf-8-sig"))))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise AriError(f"{path} is not valid TOML: {error}") from None


def _from_file(path: Path) -> dict[str, Any]:
    table = as_written(path)
    for name in table.keys() - TYPES.keys():
        [meant] = difflib.get_close_matches(name.lower(), TYPES, n=1, cutoff=0)
        raise AriError(f"{path} has an unknown setting, {name}. The nearest is {meant}.")
    if isinstance(
        site := table.get("site_dir"), str
    ):  # Cron starts in a folder of its own choosing.
        table["site_dir"] = str(path.parent / os.path.expanduser(site))  # noqa: PTH111
    return {name: _checked(name, value, f"{name} in {path}") for name, value in table.items()}


def _flat(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict) and name not in TYPES:
            yield from ((f"{name}_{inner}", setting) for inner, setting in value.items())
        else:
            yield name, value


def _checked(name: str, value: Any, origin: str) -> Any:
    wanted = TYPES[name]
    if isinstance(value, str) and _STRAY_BYTE.search(value):
        raise AriError(f"{origin} is not UTF-8 text.")
    try:
        if isinstance(value, str) and (name in _AS_JSON or get_origin(wanted) is dict):
            value = msgspec.json.decode(value)
        elif isinstance(value, str) and get_origin(wanted) in (list, tuple):
            value = [part.strip() for part in value.split(",") if part.strip()]
        return msgspec.convert(value, wanted, strict=False, dec_hook=_from_text)
    except (msgspec.MsgspecError, UnicodeError) as error:
        advice = "See docs/reference/settings.md."
        raise AriError(f"{origin} is not usable: {error}. {advice}") from None


def _from_text(wanted: type, value: Any) -> Path | Secret:
    if not isinstance(value, str):
        raise TypeError("Expected text")
    if wanted is Secret:
        return Secret(value.strip())
    try:
        return Path(value).expanduser().absolute()
    except RuntimeError as error:
        raise ValueError(error) from None
