"""Work, budgets and overrides, by the very fold that quota decides from."""

from collections.abc import Sequence

from ari_common.model.events import Envelope
from ari_common.runtime.database import Connection
from ari_common.runtime.ledger import Ledger, Override, keys_named_by
from ari_common.runtime.ledger.budget import Budget
from ari_common.runtime.ledger.work import Work
from ari_loader.table import Table

WORK = Table("work", Work, "key")
BUDGETS = Table("budgets", Budget, "name")
OVERRIDES = Table("overrides", Override, "id")


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    keys = {key for envelope in envelopes for key in keys_named_by(envelope.event)}
    ledger = Ledger(
        {work.key: work for work in await WORK.load(connection, keys)},
        {budget.name: budget for budget in await BUDGETS.load_all(connection)},
        {active.id: active for active in await OVERRIDES.load(connection, ["active"], "status")},
    )
    loaded = set(ledger.work)
    for envelope in envelopes:
        ledger.apply(envelope)
    await WORK.store(connection, ledger.work.values(), loaded=loaded)
    await BUDGETS.store(connection, ledger.budgets.values())
    await OVERRIDES.store(connection, ledger.overrides.values())
