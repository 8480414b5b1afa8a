"""The text of each page."""

from ari_common.content.ladder import Ladder

__all__ = ["Ladder"]
