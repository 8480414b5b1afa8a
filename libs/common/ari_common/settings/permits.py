"""Settings for building permits."""

from ari_common.settings.section import Section


class PermitsSettings(Section, frozen=True, kw_only=True):
    pass
