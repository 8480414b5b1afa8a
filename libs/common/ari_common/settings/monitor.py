"""Settings for the dashboard and alerts."""

from ari_common.settings.section import Section


class MonitorSettings(Section, frozen=True, kw_only=True):
    pass
