"""Work, budgets and overrides, by the very fold that quota decides from."""

from collections.abc import Sequence

from ari_common.database import Connection
from ari_common.events import Record
from ari_common.ledger import Ledger, Override, keys_named_by
from ari_common.ledger.budget import Budget
from ari_common.ledger.work import Work
from ari_loader.table import Table

WORK = Table("work", Work, "key")
BUDGETS = Table("budgets", Budget, "name")
OVERRIDES = Table("overrides", Override, "id")


async def project(connection: Connection, records: Sequence[Record]) -> None:
    keys = {key for record in records for key in keys_named_by(record.event)}
    ledger = Ledger(
        {work.key: work for work in await WORK.load(connection, keys)},
        {budget.name: budget for budget in await BUDGETS.load_all(connection)},
        {active.id: active for active in await OVERRIDES.load(connection, ["active"], "status")},
    )
    loaded = set(ledger.work)
    for record in records:
        ledger.apply(record)
    await WORK.store(connection, ledger.work.values(), loaded=loaded)
    await BUDGETS.store(connection, ledger.budgets.values())
    await OVERRIDES.store(connection, ledger.overrides.values())
