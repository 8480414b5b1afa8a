"""A listing's row, whatever its source, made and stored by the column."""

from datetime import date
from typing import Any

import polars as pl

from ari_common.frames import each_distinct, without_blank_columns
from ari_common.model.home_keys import home_keys
from ari_common.model.keys import SPELL_DAYS, key_of_spell
from ari_common.model.listing_columns import KEY, Label
from ari_common.model.places import suburb_id
from ari_common.model.sources import DOMAIN
from ari_common.runtime.database import Connection

_HOME_KEYS = ("door", "home", "other_home")
_LISTS = ("agent_ids", "conjunction_ids", "hidden_home", "doubts")
_FLAGS = ("hides_price", "is_joint")
_ORDINAL_OF_1970 = date(1970, 1, 1).toordinal()
_HEARD = pl.Struct({"at": pl.String, "values": pl.Struct({"sold_date": pl.String})})


def rows_of(listings: pl.DataFrame, source: str) -> pl.DataFrame:
    """With every column that follows from those of `listing_columns`."""
    rows = each_distinct(listings, ["suburb", "state", "postcode"], _suburb, {"suburb_id": Label})
    rows = each_distinct(rows, ["agent_ids", "conjunction_ids"], _credited, {"agent_ids": Label})
    days = (pl.col("sold_date") - pl.col("listed_date")).dt.total_days()
    rows = _with_days(rows).with_columns(
        source=pl.lit(source, Label),
        status=pl.when(pl.col("doubts").is_null()).then("status").otherwise(pl.lit("held", Label)),
        # The listed date is the latest one, which may be after the sale.
        days_on_market=pl.when(days >= 0).then(days),
        # A feed's sale that is withdrawn keeps its date here, so that it goes on withholding.
        last_sold_on=pl.coalesce("sold_date", "last_sold_on"),
    )
    return _for_linking(rows.hstack(home_keys(rows)), source)


def as_copied(rows: pl.DataFrame) -> bytes:
    """CSV for `copy_in`. A column with no value is left to the table's default."""
    rows = without_blank_columns(rows)
    given = rows.columns
    rows = rows.with_columns(
        *(_as_array(name) for name in _LISTS if name in given),
        *(pl.col(name).fill_null(False) for name in _FLAGS if name in given),
    )
    return rows.write_csv().encode()


async def copy_in(connection: Connection, csv: bytes) -> None:
    columns = csv[: csv.index(b"\n")].decode().split(",")
    source: Any = memoryview(csv)  # All at once. A file would be read in turns with other threads.
    await connection.copy_to_table(
        "listings", source=source, columns=columns, format="csv", header=True
    )


def keys_in(rows: pl.DataFrame) -> list[list[str]]:
    return [rows[name].to_list() for name in KEY]


def _for_linking(rows: pl.DataFrame, source: str) -> pl.DataFrame:
    day, is_unpriced = pl.col("last_sold_on"), pl.col("sold_price").is_null()
    hides_price = pl.col("hides_price").is_not_null() | (is_unpriced & (source == DOMAIN))
    hidden = pl.col("hidden_home").cast(pl.String).str.split(",")
    rows = rows.with_columns(
        *(
            pl.when(pl.col("door").is_null())
            .then(hidden.list.get(n, null_on_oob=True).cast(pl.Int64))
            .otherwise(name)
            .alias(name)
            for n, name in enumerate(_HOME_KEYS)
        ),
        withholds=day.is_not_null() & (hides_price | pl.col("door").is_null()),
    )
    # Any day of a spell gives its key.
    first = day - pl.duration(days=(day.cast(pl.Int32) + _ORDINAL_OF_1970) % SPELL_DAYS)
    rows = rows.with_columns(spell=first)
    return each_distinct(rows, ["agency_id", "spell", "withholds"], _spell, {"spell": pl.Int64})


def _spell(agency: str, day: date | None, withholds: bool) -> tuple[int | None]:
    return (key_of_spell(agency, day, withholds=withholds) if day else None,)


def _as_array(name: str) -> pl.Expr:
    """Only an id of nobody needs its quotation marks."""
    items = pl.col(name).cast(pl.String).fill_null("").str.replace("^,", '"",')
    return ("{" + items + "}").alias(name)


def _suburb(name: str | None, state: str | None, postcode: str | None) -> tuple[str | None]:
    return (suburb_id(name, state, postcode) if name and state else None,)


def _credited(agents: str | None, others: str | None) -> tuple[str | None]:
    """The first is taken for the lead, so with no contact an id of nobody holds that place."""
    return (",".join(dict.fromkeys(f"{agents or ''},{others}".split(","))) if others else agents,)


def _with_days(rows: pl.DataFrame) -> pl.DataFrame:
    """That of a feed's last message, and the last that was given for the sale."""
    heard = pl.col("history").str.json_decode(_HEARD).struct
    return rows.with_columns(
        heard_on=heard.field("at").str.head(len("YYYY-MM-DD")).str.to_date("%F"),
        last_sold_on=heard.field("values").struct.field("sold_date").str.to_date("%F"),
    )
