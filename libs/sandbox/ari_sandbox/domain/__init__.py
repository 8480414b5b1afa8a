"""A stand-in for Domain's API, over an invented world."""

from ari_sandbox.domain.model import Agency, Agent, Listing, Place
from ari_sandbox.domain.sandbox import DomainSandbox
from ari_sandbox.domain.world import World

__all__ = ["Agency", "Agent", "DomainSandbox", "Listing", "Place", "World"]
