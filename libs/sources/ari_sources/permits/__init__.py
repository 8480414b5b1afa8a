"""Tables of US building permits: which column is what, and the permits in their rows."""

from ari_sources.files.reading import TABLES, FileReader
from ari_sources.permits.reader import read_permits

READERS: dict[str, FileReader] = {
    "permits": FileReader(
        summary="A table of permits.",
        read=read_permits,
        lists=("permit",),
        suffixes=TABLES,
        is_of_directory=False,
        may_be_empty=True,
    ),
}
