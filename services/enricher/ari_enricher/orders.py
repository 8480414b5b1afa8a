"""An operator's orders about one page's text: regenerate, pin, unpin, approve and reject."""

from dataclasses import dataclass
from typing import Any

import msgspec

from ari_common import text
from ari_common.errors import AriError
from ari_common.model.commands import Rejected
from ari_common.model.commands.content import Approve, Pin, Regenerate, Reject, TextCommand, Unpin
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandApplied
from ari_common.model.events.content import (
    AgentTextPinned,
    PinnedText,
    RewriteOrdered,
    TextPinned,
    page_key,
)
from ari_common.model.facts import key_of, kind_of, sources_of
from ari_common.model.format import Page
from ari_common.pages import records_of_page
from ari_common.pages.stored import Stored, stored_for
from ari_common.pages.texts import PageTexts
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.service import Context
from ari_enricher import review
from ari_enricher.needs import TextStatus
from ari_enricher.survey import SQL


@dataclass(frozen=True)
class Orders:
    context: Context

    async def regenerate(self, order: Order[Regenerate]) -> list[Event]:
        page, status = await self._page(order.command)
        if status.pinned:
            raise Rejected(f"The text of {_named(order)} is pinned. Unpin it first.")
        message = f"The text of {_named(order)} is first in line, for the next run with a model."
        ordered = RewriteOrdered(at=order.now, page=key_of(page))
        return [ordered, order.answer(CommandApplied, message)]

    async def pin(self, order: Order[Pin]) -> list[Event]:
        page, _ = await self._page(order.command)
        if order.command.text is None:
            pinned = msgspec.convert(page.content, PinnedText, from_attributes=True)
        elif own_words := text.prose(order.command.text):
            pinned = PinnedText(own_words, "seeded")
        else:
            raise Rejected("The text is empty.")
        message = f"Pinned the text of {_named(order)}. It stays, even if the facts change."
        return [
            *await self._pin_records(order, page, pinned),
            order.answer(CommandApplied, message),
        ]

    async def unpin(self, order: Order[Unpin]) -> list[Event]:
        page, _ = await self._page(order.command)
        message = f"The text of {_named(order)} is no longer pinned."
        return [*await self._pin_records(order, page, None), order.answer(CommandApplied, message)]

    async def _pin_records(
        self, order: Order[TextCommand], page: Page, pinned: PinnedText | None
    ) -> list[Event]:
        """Each of them, so that the pin outlasts the removal of any one source."""
        async with self.context.database.snapshot() as connection:
            ids = await records_of_page(connection, kind_of(page), page.id)
        return [_pinning(order, page, id, pinned) for id in ids]

    async def approve(self, order: Order[Approve]) -> list[Event]:
        return review.approve(order, *await self._stored(order.command))

    async def reject(self, order: Order[Reject]) -> list[Event]:
        return review.reject(order, *await self._stored(order.command))

    async def _stored(self, command: TextCommand) -> tuple[Page, Stored]:
        page, _ = await self._page(command)
        async with self.context.database.snapshot() as connection:
            return page, (await stored_for(connection, [key_of(page)]))[key_of(page)]

    async def _page(self, command: TextCommand) -> tuple[Page, TextStatus]:
        kind, id = command.target
        async with self.context.current_tables() as connection:
            try:
                page = await published(PageTexts(self.context.settings), connection, kind, id)
            except AriError as error:
                raise Rejected(str(error)) from None
            [status] = await fetch(connection, TextStatus, SQL["text_statuses"], [key_of(page)])
        return page, status


async def published(texts: PageTexts, connection: Connection, kind: str, id: str) -> Page:
    if page := await texts.page(connection, kind, id):
        return page
    hint = "A suburb's id is its slug" if kind == "suburb" else "`ari find` shows ids"
    raise AriError(f"No published {kind} has that id. {hint}.")


def _named(order: Order[TextCommand]) -> str:
    return order.command.named


def _pinning(order: Order[TextCommand], page: Page, id: str, pinned: PinnedText | None) -> Event:
    said: dict[str, Any] = {"at": order.now, "received": order.received, "pinned": pinned}
    is_copied = isinstance(order.command, Pin) and order.command.text is None
    said["sources"] = sources_of(page) if is_copied else ()
    if order.command.agent:
        return AgentTextPinned(**said, agent=id)
    return TextPinned(**said, page=page_key(kind_of(page), id))
