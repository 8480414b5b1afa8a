"""The directory's pages, as the exporter publishes them and the enricher writes about them.

`tables` reads the facts. `listings` says which of them count and for whom, `figures` adds them up
as `counts`, `inputs` gathers what each page is made from, and `assembly` makes it. `directory` does
all that in turn.
"""

from collections.abc import AsyncIterator, Collection, Mapping

from ari_common.model.format import Page
from ari_common.runtime.database import Connection, named_sql
from ari_common.runtime.settings import Settings

SECTIONS = ("agents", "agencies", "suburbs")

# The ids of some pages, by section.
Some = Mapping[str, Collection[str]]

_SQL = named_sql(__package__, "queries.sql")


async def read(
    connection: Connection, settings: Settings, only: Some | None = None
) -> AsyncIterator[tuple[str, list[Page]]]:
    """Every page, or those of `only` in its order, some of a section at a time.

    `connection` must be in a snapshot.
    """
    if only is not None and not any(only.values()):
        return
    from ari_common.pages.directory import Directory  # Polars is slow to import.

    directory = await Directory.read(connection, settings, only)
    for section in only or SECTIONS:
        async for pages in directory.pages(section, only[section] if only else None):
            yield section, pages


async def page_id(connection: Connection, kind: str, id: str) -> str:
    """Of the page that a record belongs to."""
    return str(await connection.fetchval(_SQL["page_id"], kind, id))


async def records_of_page(connection: Connection, kind: str, id: str) -> list[str]:
    """The id of a record, and of all that share its page."""
    return list(await connection.fetchval(_SQL["records_of_page"], kind, id))
