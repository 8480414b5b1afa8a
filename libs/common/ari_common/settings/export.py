"""Settings for the export."""

from pathlib import Path

from ari_common.settings.section import Section


class ExportSettings(Section, frozen=True, kw_only=True):
    dir: Path | None = None
    emails: bool = True
