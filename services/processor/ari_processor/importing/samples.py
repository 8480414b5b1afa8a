"""The first rows of a file as they were read, for a dry run to show."""

from collections.abc import Iterator, Sequence

from ari_common.model.listing_columns import listing_in
from ari_sources.files.reading import ListingUpdates, PermitRows, Sale, Sales, Sound, SuburbList
from ari_sources.files.report import SAMPLE_ROWS


def sample_of(row: Sound) -> Sequence[object]:
    match row:
        case Sales():
            return list(sales_in(Sales(row.rows.head(SAMPLE_ROWS), row.sellers)))
        case ListingUpdates():
            return row.sample
        case PermitRows():
            return row.permits[:SAMPLE_ROWS]
        case SuburbList():
            return row.suburbs[:SAMPLE_ROWS]
    return [row]


def sales_in(sales: Sales) -> Iterator[Sale]:
    """A joint sale comes once for each agency."""
    for row in sales.rows.iter_rows(named=True):
        said = {thing: row[f"{thing}_is_hidden"] for thing in ("price", "address")}
        hides = {thing: is_hidden for thing, is_hidden in said.items() if is_hidden is not None}
        listing = listing_in(row | {"hides_price": said["price"]})
        notes = tuple(row["notes"].split("\n")) if row["notes"] else ()
        for agency, agents in sales.sellers[row["sellers"]] or [(None, ())]:
            yield Sale(row["line"], agency, agents, listing, notes, hides)
