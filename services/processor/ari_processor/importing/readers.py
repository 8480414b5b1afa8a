"""Every kind of file that the importer reads."""

from importlib import import_module

from ari_sources.files.reading import FileReader

# Folders of ari_sources.
_SOURCES = ("spreadsheets", "reaxml", "places", "census", "suburbs", "traffic", "permits")

READERS: dict[str, FileReader] = {
    kind: reader
    for name in _SOURCES
    for kind, reader in import_module(f"ari_sources.{name}").READERS.items()
}
