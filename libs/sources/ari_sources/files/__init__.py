"""Tables as people save them, and dates, names, numbers and addresses as people write them."""

from ari_sources.files.delimited import read_text
from ari_sources.files.header import Columns, Layout, Source
from ari_sources.files.numbers import read_number
from ari_sources.files.table import Row, Table, open_table, read_rows, rows_in, table_in

__all__ = [
    "Columns",
    "Layout",
    "Row",
    "Source",
    "Table",
    "open_table",
    "read_number",
    "read_rows",
    "read_text",
    "rows_in",
    "table_in",
]
