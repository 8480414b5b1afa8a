"""Settings for the dashboard and alerts."""

from typing import Annotated

from msgspec import Meta

from ari_common.runtime.settings.section import Days, Section
from ari_common.secrets import Secret

Address = Annotated[str, Meta(pattern=r"^[^\s@,<>]+@[^\s@,<>]+$")]


class MonitorSettings(Section, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8700
    webhook_url: Secret | None = None
    smtp_url: Secret | None = None
    mail_from: Address = "ari@localhost"
    mail_to: tuple[Address, ...] = ()
    backup_days: Days | None = None
