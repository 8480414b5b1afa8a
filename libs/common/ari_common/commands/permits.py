"""Orders about permits."""

from ari_common.commands.base import Command

OWNERS: dict[type[Command], str] = {}
