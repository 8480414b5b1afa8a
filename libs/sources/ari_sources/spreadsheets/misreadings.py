"""Signs that a whole table of sales has been misread, though each of its rows looks sound."""

import re
from collections.abc import Mapping
from contextlib import suppress

import polars as pl

from ari_common.errors import AriError
from ari_sources.files import Table, read_number, sale_values
from ari_sources.files.header import column_key

_OF_AGENCIES = re.compile(
    r"agen|office|\bfirm|seller|broker|compan|brand|branch|realt|(sold|listed|marketed)\W*by", re.I
)
_OF_RENTS = re.compile(r"\b(rent|rental|weekly|bond|lease|leased|tenant|tenancy)\b", re.IGNORECASE)
_NUMBERED = r"\d\w?,? +\D|^(?i:lot) *\d"
_LEAST_SHARE_NUMBERED = 0.25


def check_headings(table: Table, choices: Mapping[str, str]) -> None:
    """`choices` are those of --column, where a blank says that the file has no such column."""
    unsaid = {"agency", "price"} - table.columns.keys() - set(map(column_key, choices))
    headings = list(filter(None, table.header.headings))
    where, present = f"{table.source}, line {table.header.last_line}", table.header.described
    if "agency" in unsaid and any(map(_OF_AGENCIES.search, headings)):
        raise AriError(
            f"{where}: no agency column. {present} Say which to read with --column agency=HEADER, "
            "or give --column agency= if it names none."
        )
    if "price" in unsaid and any(_OF_RENTS.search(text.replace("_", " ")) for text in headings):
        raise AriError(
            f"{where}: this seems to list rents, not sales. {present} If they are sales, give "
            "--column price=HEADER, or --column price= if they have no prices."
        )


def check_prices(table: Table, cells: pl.DataFrame) -> None:
    if "price" not in table.columns:
        return
    counts = (
        cells["price"].value_counts().filter(pl.col("price").cast(pl.String).str.contains("[1-9]"))
    )
    rents = sum(count for text, count in counts.iter_rows() if _is_like_rent(text))
    if rents > max(1, counts["count"].sum() / 2):
        raise AriError(
            f"{table.source}: most values of {table.columns['price']!r} are rents, or are under "
            f"${sale_values.LOWEST_PRICE:,}. If these are sales, write their prices in dollars, "
            "name another column with --column price=HEADER, or give --column price= for none."
        )


def check_addresses(table: Table, addresses: pl.Series, choices: Mapping[str, str]) -> None:
    """Without their numbers, neighbours who sold on one day would be taken for one sale."""
    given = addresses.drop_nulls()
    if len(given) < 2 or column_key("street_number") in map(column_key, choices):
        return
    if given.str.contains(_NUMBERED).sum() < _LEAST_SHARE_NUMBERED * len(given):
        raise AriError(
            f"{table.source}: most streets have no number. {table.header.described} Say which "
            "has it with --column street_number=HEADER, or give --column street_number= if they "
            "have none."
        )


def _is_like_rent(text: str) -> bool:
    if len(text) < len("$10,000.00"):
        with suppress(ValueError):
            return read_number(text) < sale_values.LOWEST_PRICE
    return sale_values.is_rent(text)
