"""Settings for the site. docs/reference/settings.md describes each."""

from pathlib import Path

from ari_common.runtime.settings.section import Section


class SiteSettings(Section, frozen=True, kw_only=True):
    dir: Path | None = None
    title: str | None = None
    in_bucket: bool = False
