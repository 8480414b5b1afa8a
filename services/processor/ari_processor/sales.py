"""Finding a sale, leaving it out of every page, and putting it back."""

import re

from ari_common.model.commands import Rejected
from ari_common.model.commands.core import AboutAgent, Exclude, Include
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandApplied
from ari_common.model.events.directory import SaleExcluded
from ari_common.model.events.work import Json
from ari_common.pages import records_of_page
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.database import Connection
from ari_common.runtime.service import Context
from ari_common.text import one_line
from ari_processor.sql import SQL


async def find_sales(connection: Connection, asked: str, limit: int) -> list[Json]:
    """Each word must begin a word of the address, suburb or agency. A number must be whole."""
    asked = one_line(asked)
    words = re.findall(r"\w+", asked)
    patterns = [rf"(^|\W){word}" + r"(\D|$)" * word.isdigit() for word in words]
    return [dict(row) for row in await connection.fetch(SQL["sales"], patterns, limit, asked)]


async def set_excluded(context: Context, order: Order[Exclude | Include]) -> list[Event]:
    """Names every report of the sale, so that the order outlasts the removal of any one source."""
    command = order.command
    id, excluded = one_line(str(command.sale)), isinstance(command, Exclude)
    async with context.current_tables() as connection:
        reports = await records_of_page(connection, "listing", id)
        [(is_sale, agent, left_out)] = await connection.fetch(SQL["sale"], reports)
    if not (is_sale or left_out):
        raise Rejected("There is no sale with that id. `ari sales list` shows ids.")
    if not (excluded or left_out):
        raise Rejected(f"Sale {id} is not left out. `ari edits` shows those that are.")
    # With its agent's own events, where an erasure reaches them.
    words = AboutAgent(agent=agent, reason=command.reason, requester=command.requester)
    listings = sorted({*reports, *([] if excluded else left_out)})
    message = f"Sale {id} {'is left out of every page' if excluded else 'counts again'}."
    return [
        *words.explanation(order.now, order.received),
        SaleExcluded(at=order.now, received=order.received, listings=listings, excluded=excluded),
        order.answer(CommandApplied, message),
    ]
