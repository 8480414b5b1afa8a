"""Every KIND of `ari import KIND`."""

from ari_common.model.reading import FileReader
from ari_sources import spreadsheets

READERS: dict[str, FileReader] = {
    **spreadsheets.READERS,
}
