"""Every KIND of `ari import KIND`."""

from importlib import import_module

from ari_sources.files.reading import FileReader

# Folders of ari_sources.
_SOURCES = ("spreadsheets", "reaxml", "places", "census")

READERS: dict[str, FileReader] = {
    kind: reader
    for name in _SOURCES
    for kind, reader in import_module(f"ari_sources.{name}").READERS.items()
}
