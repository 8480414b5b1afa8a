"""Alerts and their deliveries. Every append is conditional, so each happens once."""

from datetime import datetime
from typing import Literal

from ari_common.model.events import Event, subject_of

Channel = Literal["webhook", "mail"]


def delivery_subject(alert: str, channel: Channel) -> str:
    return subject_of("delivery", channel, alert)


class AlertRaised(Event, frozen=True, kw_only=True):
    """The only event on its subject. Whoever sees the same problem comes to the same `id`."""

    id: str
    kind: str
    title: str
    text: str

    @property
    def subject(self) -> str:
        return subject_of("alert", self.id)


class DeliveryEvent(Event, frozen=True, kw_only=True):
    alert: str
    channel: Channel
    attempt: int

    @property
    def subject(self) -> str:
        return delivery_subject(self.alert, self.channel)


class DeliveryClaimed(DeliveryEvent, frozen=True, kw_only=True):
    """Nobody else sends it before `until`."""

    until: datetime


class DeliverySucceeded(DeliveryEvent, frozen=True, kw_only=True):
    """The last event of its subject."""


class DeliveryFailed(DeliveryEvent, frozen=True, kw_only=True):
    reason: str
    retry_at: datetime
