"""Every setting, with its default."""

from datetime import date, time, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import platformdirs
from msgspec import Meta, Struct, field

from ari_common.runtime.settings.export import ExportSettings
from ari_common.runtime.settings.imports import Watch
from ari_common.runtime.settings.model import ModelSettings
from ari_common.runtime.settings.monitor import MonitorSettings
from ari_common.runtime.settings.permits import PermitsSettings
from ari_common.runtime.settings.section import Count, Days, HttpUrl, Positive, StateCode
from ari_common.runtime.settings.site import SiteSettings
from ari_common.secrets import Secret, redact_values

Depth = Literal["roster", "sales", "full"]
AccountType = Literal[
    "residential", "none", "commerciallight", "commercialfull", "developer", "holiday", "business"
]
Weight = Annotated[float, Meta(gt=0, le=1000)]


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
    """docs/reference/settings.md describes each; a test keeps the two in step."""

    home: Path = field(default_factory=lambda: platformdirs.user_data_path("ari"))
    nats_url: Secret | None = None
    nats_user: str | None = None
    nats_password: Secret | None = None
    nats_ca_file: Path | None = None
    nats_cert_file: Path | None = None
    nats_key_file: Path | None = None
    nats_replicas: Annotated[int, Meta(ge=1, le=5)] = 1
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
    domain_account_types: tuple[AccountType, ...] = ("residential", "none")

    states: tuple[StateCode, ...] = ()
    depth: Depth = "sales"
    refresh_days: Days = 30
    max_age_days: Days = 0
    sales_until: date | None = None
    source_order: tuple[str, ...] = ()
    weights: Weights = Weights()
    brands: dict[str, Annotated[int, Meta(ge=1, le=10)]] = {}

    imports: tuple[Watch, ...] = ()
    import_quiet_seconds: Annotated[float, Meta(ge=0, le=86_400)] = 10

    export: ExportSettings = ExportSettings()
    site: SiteSettings = SiteSettings()
    model: ModelSettings = ModelSettings()
    permits: PermitsSettings = PermitsSettings()
    monitor: MonitorSettings = MonitorSettings()

    lease_seconds: Annotated[float, Meta(ge=0.5, le=600)] = 10
    health_host: str = "127.0.0.1"
    health_port: Annotated[int, Meta(ge=1, le=65535)] | None = None
    log_level: Literal["debug", "info", "warning", "error"] | None = None

    @property
    def exports(self) -> Path:
        return self.export.dir or self.home / "export"

    @property
    def site_folder(self) -> Path | None:
        """The one that settings alone have every export keep current."""
        return self.site.dir or (self.exports / "site" if self.site.in_bucket else None)

    @property
    def harvested_states(self) -> list[str]:
        """Empty if there is no limit."""
        return _codes(self.states)

    @property
    def exported_states(self) -> list[str]:
        return _codes(self.export.states or self.states)

    @property
    def domain_is_set_up(self) -> bool:
        """Half a pair of credentials counts, so that it is reported and not passed over."""
        return bool(self.domain_api_key or self.domain_client_id or self.domain_client_secret)

    @property
    def for_views(self) -> dict[str, str]:
        """The settings that the database's views read, each as `ari.NAME`."""
        return {
            "domain_account_types": ",".join(self.domain_account_types),
            "depth": self.depth,
            "max_age_days": str(self.max_age_days),
            "sales_until": str(self.sales_until or ""),
            "source_order": ",".join(self.source_order),
            "states": ",".join(self.harvested_states),
        }

    @property
    def stale_after(self) -> timedelta | None:
        """Soon enough that a page is refreshed before a maximum age unpublishes it."""
        days = min(self.refresh_days, 0.75 * self.max_age_days or self.refresh_days)
        return timedelta(days=days) or None

    @property
    def domain_reset_time(self) -> time:
        return time.fromisoformat(self.domain_reset)

    def without_secrets(self) -> dict[str, Any]:
        shown: dict[str, Any] = redact_values(
            msgspec.json.decode(msgspec.json.encode(self, enc_hook=str))
        )
        return shown


def _codes(states: tuple[str, ...]) -> list[str]:
    return sorted(state.upper().removeprefix("AU-") for state in states)
