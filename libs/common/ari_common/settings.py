"""Settings come from `ari.toml` and from `ARI_*` variables, which win."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from datetime import time
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import platformdirs
from msgspec import Meta, Struct, field

from ari_common.directory.brands import DEFAULT_TIERS
from ari_common.errors import AriError
from ari_common.secrets import Secret, redact

Depth = Literal["roster", "sales", "full"]
Count = Annotated[int, Meta(ge=0, le=10**9)]
Positive = Annotated[int, Meta(gt=0, le=10**9)]
Days = Annotated[int, Meta(ge=0, le=10_000)]
Weight = Annotated[float, Meta(gt=0, le=1000)]
HttpUrl = Annotated[str, Meta(pattern=r"^https?://[^\s/]+\S*$")]


class Weights(Struct, frozen=True, forbid_unknown_fields=True):
    """What each kind of call is worth, as a multiple of the value of its place.

    Discovery weighs least, so a suburb is finished before one of like value is begun.
    """

    roster: Weight = 1.0
    listings: Weight = 0.8
    agent: Weight = 0.6
    search: Weight = 0.5
    locate: Weight = 0.45
    refresh: Weight = 0.5


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """docs/settings.md describes each; a test keeps the two in step."""

    home: Path = field(default_factory=lambda: platformdirs.user_data_path("ari"))
    export_dir: Path | None = None
    nats_url: Secret | None = None
    database_url: Secret | None = None
    database_read_url: Secret | None = None

    domain_api_url: HttpUrl = "https://api.domain.com.au"
    domain_api_key: Secret | None = None
    domain_auth_url: HttpUrl = "https://auth.domain.com.au/v1/connect/token"
    domain_client_id: Secret | None = None
    domain_client_secret: Secret | None = None
    domain_daily_limit: Count = 500
    domain_per_minute: Positive = 1000
    domain_concurrency: Positive = 4
    domain_reserve: Count = 10
    domain_reset: Annotated[str, Meta(pattern=r"^([01]\d|2[0-3]):[0-5]\d$")] = "00:00"
    domain_timeout: Annotated[float, Meta(gt=0, le=25)] = 20
    domain_locator: bool = True

    depth: Depth = "sales"
    refresh_days: Days = 30
    max_age_days: Days = 0
    weights: Weights = Weights()
    brands: dict[str, Annotated[int, Meta(ge=1, le=10)]] = {}
    export_emails: bool = True

    lease_seconds: Annotated[float, Meta(ge=0.5, le=600)] = 10
    log_level: Literal["debug", "info", "warning", "error"] | None = None

    @property
    def exports(self) -> Path:
        return self.export_dir or self.home / "export"

    @property
    def brand_tiers(self) -> dict[str, int]:
        return DEFAULT_TIERS | self.brands

    @property
    def domain_reset_time(self) -> time:
        return time.fromisoformat(self.domain_reset)

    def without_secrets(self) -> dict[str, Any]:
        shown: dict[str, Any] = msgspec.json.decode(
            redact(msgspec.json.encode(self, enc_hook=str).decode())
        )
        return shown


_FIELD_TYPES = {field.name: field.type for field in msgspec.structs.fields(Settings)}
_TABLES = {"weights", "brands"}


def variable(name: str) -> str:
    return f"ARI_{name.upper()}"


def load_settings(environ: Mapping[str, str] = os.environ) -> Settings:
    from_variables = {
        name: _checked(name, text.strip(), variable(name))
        for name in _FIELD_TYPES
        if (text := environ.get(variable(name), "")).strip()
    }
    home = Settings(**from_variables).home
    path = next((p for p in (Path("ari.toml"), home / "ari.toml") if p.is_file()), None)
    return Settings(**((_from_file(path) if path else {}) | from_variables))


def misspelt_variables(environ: Mapping[str, str] = os.environ) -> dict[str, str]:
    """Near misses only, since Kubernetes sets `ARI_*` variables of its own."""
    known = [variable(name) for name in _FIELD_TYPES]
    return {
        name: meant
        for name in environ
        if name.startswith("ARI_") and name not in known
        for meant in difflib.get_close_matches(name, known, n=1, cutoff=0.85)
    }


def _from_file(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise AriError(f"{path} is not valid TOML: {error}") from None
    for name in table.keys() - _FIELD_TYPES.keys():
        [meant] = difflib.get_close_matches(name.lower(), _FIELD_TYPES, n=1, cutoff=0)
        raise AriError(f"{path} has an unknown setting, {name}. The nearest is {meant}.")
    return {name: _checked(name, value, f"{name} in {path}") for name, value in table.items()}


def _checked(name: str, value: Any, origin: str) -> Any:
    try:
        if name in _TABLES and isinstance(value, str):
            value = msgspec.json.decode(value)
        return msgspec.convert(value, _FIELD_TYPES[name], strict=False, dec_hook=_from_text)
    except msgspec.MsgspecError as error:
        raise AriError(f"{origin} is not usable: {error}. See docs/settings.md.") from None


def _from_text(wanted: type, value: Any) -> Path | Secret:
    if not isinstance(value, str):
        raise TypeError("Expected text")
    return Secret(value.strip()) if wanted is Secret else Path(value).expanduser().absolute()
