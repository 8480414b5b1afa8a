"""The CSV behind "Download results"."""

from ari_common.errors import AriError
from ari_common.model.permits.records import Permit
from ari_sources.files import table_in
from ari_sources.permits.table import PermitTable, layout


def export_rows(text: str) -> list[Permit]:
    """Every row of a portal's reply, repeats included.

    One bad row is an `AriError`, since an export is taken for all that a search found.
    """
    permits = []
    table = PermitTable(table_in(text, "The export", layout(), prose=True))
    for batch in table.batches(trusts_quotes=True):
        if batch.bad:
            raise AriError(f"The export, line {batch.bad[0].line}: {batch.bad[0].reason}.")
        permits += batch.permits
    return permits
