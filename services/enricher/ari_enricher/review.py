"""An operator's verdict on a page's text, or on one research claim."""

from typing import Any

from msgspec import structs

from ari_common.model.commands import Rejected
from ari_common.model.commands.content import Approve, Reject
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandApplied
from ari_common.model.events.content import (
    AgentTextPinned,
    AgentTextRejected,
    AgentTextWritten,
    TextPinned,
    TextRejected,
    TextWritten,
)
from ari_common.model.facts import facts_of, key_of, sources_of
from ari_common.model.format import AgentPage, Page
from ari_common.pages.stored import Held, Stored, claim_digest, text_digest
from ari_common.runtime.command_consumer import Order
from ari_common.text import slugify


def approve(order: Order[Approve], page: Page, stored: Stored) -> list[Event]:
    held = _held(order, page, stored)
    writing = structs.replace(held.writing, accepted_by="operator")
    written = AgentTextWritten if order.command.agent else TextWritten
    return [
        written(**_about(order, page), token=held.token, writing=writing, sources=sources_of(page)),
        order.answer(CommandApplied, f"Approved the held text of {order.command.named}."),
    ]


def reject(order: Order[Reject], page: Page, stored: Stored) -> list[Event]:
    """Held text if there is any, unless the order says which it means."""
    command = order.command
    if command.claim is not None:
        return _reject_claim(order, page, command.claim)
    if command.live or not (command.digest or stored.awaiting_review(facts_of(page))):
        return _take_down(order, page, stored)
    digest = text_digest(_held(order, page, stored).writing.text)
    message = f"Rejected the held text of {command.named}."
    if page.content.tier == "generated":
        message += " Its earlier text is still published; reject again to take that down."
    return [_rejection(order, page, digest), order.answer(CommandApplied, message)]


def _held(order: Order[Approve | Reject], page: Page, stored: Stored) -> Held:
    if not (held := stored.awaiting_review(facts_of(page))):
        raise Rejected(f"No text of {order.command.named} is held. See `ari content review`.")
    if order.command.digest not in (None, text_digest(held.writing.text)):
        raise Rejected(f"The held text of {order.command.named} has another digest. Read it again.")
    return held


def _take_down(order: Order[Reject], page: Page, stored: Stored) -> list[Event]:
    if page.content.tier != "generated":
        raise Rejected(f"No model's text is published on {order.command.named}.")
    events = [_rejection(order, page, text_digest(page.content.text))]
    if stored.pinned:
        pinning = AgentTextPinned if order.command.agent else TextPinned
        events.append(
            pinning(**_about(order, page), received=order.received, pinned=None, sources=())
        )
    return [*events, order.answer(CommandApplied, f"Took down the text of {order.command.named}.")]


def _reject_claim(order: Order[Reject], page: Page, named: str) -> list[Event]:
    claims = page.research if isinstance(page, AgentPage) else []
    found = [
        claim
        for claim in claims
        if slugify(named)
        in map(slugify, (claim.field, str(claim.value), f"{claim.field} {claim.value}"))
    ]
    if len(found) != 1:
        raise Rejected(
            f"That names {len(found)} of the research claims of {order.command.named}, and must "
            "name one, as FIELD: VALUE. `ari content preview` shows them."
        )
    rejection = _rejection(order, page, claim_digest(found[0].field, found[0].value))
    return [rejection, order.answer(CommandApplied, f"Took down a claim of {order.command.named}.")]


def _rejection(order: Order[Reject], page: Page, digest: str) -> Event:
    rejected = AgentTextRejected if order.command.agent else TextRejected
    return rejected(**_about(order, page), digest=digest)


def _about(order: Order[Approve | Reject], page: Page) -> dict[str, Any]:
    whose = {"agent": page.id} if order.command.agent else {"page": key_of(page)}
    return {"at": order.now, **whose}
