"""The orders that an operator can give, as they are written on `ari.commands.<name>`."""

import msgspec

from ari_common.commands import content, core, permits
from ari_common.commands.base import Command, Rejected

__all__ = [
    "COMMANDS",
    "LARGEST_COMMAND",
    "OWNERS",
    "Command",
    "Rejected",
    "name_of",
    "owner_of",
    "parse",
]

LARGEST_COMMAND = 256_000
OWNERS = core.OWNERS | content.OWNERS | permits.OWNERS
OWNER_OF_THE_UNKNOWN = "quota"


def name_of(kind: type[Command]) -> str:
    return kind.__name__.lower()


COMMANDS = {name_of(kind): kind for kind in OWNERS}


def owner_of(name: str) -> str:
    return OWNERS[COMMANDS[name]] if name in COMMANDS else OWNER_OF_THE_UNKNOWN


def parse(name: str, body: bytes) -> Command:
    if name not in COMMANDS:
        raise Rejected("There is no such command.", sorted(COMMANDS))
    if len(body) > LARGEST_COMMAND:
        raise Rejected(f"The command is larger than {LARGEST_COMMAND:,} bytes.")
    kind = COMMANDS[name]
    try:
        return msgspec.json.decode(
            body.decode("utf-8-sig").strip() or "{}", type=kind, strict=False
        )
    except msgspec.ValidationError as error:
        fields = ", ".join(kind.__struct_fields__)
        raise Rejected(f"The command is malformed: {error}. Its fields are {fields}.") from None
    except (ValueError, RecursionError) as error:
        raise Rejected(f"The command is not JSON: {error}.") from None
