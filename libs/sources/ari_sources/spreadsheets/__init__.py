"""The operator's own lists of agents and of sales, as CSV or a workbook."""

from ari_sources.files.reading import FileReader
from ari_sources.spreadsheets.agents import read_agents
from ari_sources.spreadsheets.sales import read_sales

READERS: dict[str, FileReader] = {
    "agents": FileReader(
        summary="Agents and their agencies, from CSV or a workbook.",
        read=read_agents,
        lists=("agency", "agent"),
    ),
    "sales": FileReader(
        summary="Sales and auction results, from CSV or a workbook.",
        read=read_sales,
        lists=("listing",),
    ),
}
