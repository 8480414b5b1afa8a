"""Delimited files and workbooks as people save them, and numbers as people write them."""

from ari_common.tabular.delimited import read_text
from ari_common.tabular.header import Columns, Layout, Source
from ari_common.tabular.numbers import read_number
from ari_common.tabular.table import Row, Table, open_table, read_rows, rows_in, table_in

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
