"""Every order that an operator can give, and the service that answers it."""

from ari_common.model.commands import content, core, name_of, permits

OWNERS = core.OWNERS | content.OWNERS | permits.OWNERS
COMMANDS = {name_of(kind): kind for kind in OWNERS}
