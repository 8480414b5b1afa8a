"""Which pages people visit."""

from ari_sources.files.reading import TABLES, FileReader, Reading
from ari_sources.traffic.search_console import read_traffic

READERS: dict[str, FileReader] = {
    "traffic": FileReader(
        summary="Search Console's zip, or its Pages.csv.",
        read=lambda path, options: Reading(iter(read_traffic(path, options.encoding))),
        lists=("visit",),
        source="page traffic",
        suffixes=(*TABLES, ".zip"),
        is_of_directory=False,
    ),
}
