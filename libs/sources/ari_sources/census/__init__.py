"""The Census, from the ABS's General Community Profile DataPack for Suburbs and Localities."""

from ari_sources.census.datapack import SOURCE, read_census
from ari_sources.files.reading import FileReader

READERS: dict[str, FileReader] = {
    "census": FileReader(
        summary="Suburbs' population, age, income, rent and mortgage, from an ABS DataPack.",
        read=read_census,
        lists=("census",),
        source=SOURCE,
        is_open_data=True,
    ),
}
