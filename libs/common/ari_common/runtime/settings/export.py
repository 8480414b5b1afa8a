"""Settings for the export. docs/reference/settings.md describes each."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from ari_common.runtime.settings.section import Count, HttpUrl, Section, StateCode
from ari_common.secrets import Secret


class ExportSettings(Section, frozen=True, kw_only=True):
    dir: Path | None = None
    base_url: Annotated[str, Meta(pattern=r"^https?://[^\s/?#]+[^\s?#]*$")] | None = None
    utm: dict[Annotated[str, Meta(pattern=r"^utm_\w+$")], str] = {}

    emails: bool = False
    listing_figures: bool = True
    min_facts: Count = 4
    min_tier: Literal["seeded", "fallback", "generated"] = "seeded"
    states: tuple[StateCode, ...] = ()
    suburbs: tuple[str, ...] = ()
    complete_only: bool = False
    max_loss: Annotated[float, Meta(ge=0, le=1)] = 0.2
    permit_fields: tuple[str, ...] = ()

    webhook_url: Secret | None = None
    bucket: Annotated[str, Meta(pattern=r"^s3://[\w.-]+(/\S*)?$")] | None = None
    bucket_endpoint: HttpUrl | None = None
