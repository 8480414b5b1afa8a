"""Agencies from open map data: Overture, OpenStreetMap and All the Places."""

from ari_sources.files.reading import FileReader
from ari_sources.places.reader import read_places

READERS: dict[str, FileReader] = {
    "places": FileReader(
        summary="Agencies, from the GeoJSON of Overture, OpenStreetMap or All the Places.",
        read=read_places,
        lists=("agency",),
        is_open_data=True,
        has_confidence=True,
    ),
}
