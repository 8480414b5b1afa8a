"""A stand-in for a language model, behind Anthropic's protocol and OpenAI's."""

from ari_sandbox.model.author import WebPage
from ari_sandbox.model.mishaps import MISHAPS
from ari_sandbox.model.sandbox import ModelSandbox

__all__ = ["MISHAPS", "ModelSandbox", "WebPage"]
