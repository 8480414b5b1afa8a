"""Settings for the language model."""

from ari_common.settings.section import Section


class ModelSettings(Section, frozen=True, kw_only=True):
    pass
