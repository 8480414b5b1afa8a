"""Settings for building permits."""

from typing import Annotated

from msgspec import Meta

from ari_common.runtime.settings.section import Days, Section
from ari_common.secrets import Secret

Dollars = Annotated[float, Meta(ge=0, le=10**6)]


class PermitsSettings(Section, frozen=True, kw_only=True):
    contact: Annotated[str, Meta(pattern=r"\A[ -'*-~]{0,200}\Z")] = ""
    proxies: tuple[Secret, ...] = ()
    socrata_token: Secret | None = None
    timeout: Annotated[float, Meta(gt=0, le=600)] = 60
    refresh_days: Days = 30
    dollars_per_hour: Dollars = 0.05
    dollars_per_gb: Dollars = 0
