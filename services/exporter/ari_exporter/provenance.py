"""What is kept beside a release, so that the next export can be held to it. It has no names."""

from datetime import date
from typing import Any

import msgspec
from msgspec import Struct, structs

from ari_common.model.events import LogCreated
from ari_common.runtime.database import Connection
from ari_common.runtime.service import Context
from ari_common.runtime.settings import Settings
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter.homes import Home
from ari_exporter.sql import SQL

# A section, and an id in it.
PageId = tuple[str, str]

# As much of a log's id as a release's name has.
SHORT_ID = 8
_SHAPE_PAGES = (
    *("depth", "brands", "max_age_days", "sales_until", "source_order", "states"),
    "domain_account_types",
)
_SHAPE_NOTHING = ("export_dir", "export_max_loss")
_DELIVER = ("export_bucket", "export_webhook", "site_")


class Loss(Struct, frozen=True, array_like=True):
    section: str
    id: str
    agency: str | None
    on: date


class Provenance(Struct, frozen=True, kw_only=True):
    """`log` is the log that it was made from, and `family` those before that one.

    `settings` are those that were not the default, in the `home` that made it.
    `losses` are recent, and nobody agreed to them.
    `withdrawn` pages were hidden or erased. So were `forgotten` ones, in a log that has been lost.
    `sales` counts those in the tables, of any date, and whether or not they are shown.
    `agreed` is the last event by which the operator agreed to a loss: an undo, or a forced import.
    """

    log: str
    family: list[str] = []
    settings: dict[str, Any] | None = None
    home: Home = Home()
    losses: list[Loss] = []
    withdrawn: list[PageId] = []
    forgotten: list[PageId] = []
    sales: int = 0
    agreed: int = 0

    def is_from(self, log: LogCreated) -> bool:
        return self.log == log.id[:SHORT_ID]

    def is_related_to(self, log: LogCreated) -> bool:
        return not {self.log, *self.family}.isdisjoint(id[:SHORT_ID] for id in log.family)

    def sources_removed_by(self, log: LogCreated) -> set[str]:
        """Since this release was made."""
        ids = [id[:SHORT_ID] for id in log.succeeds]
        since = [*log.succeeds.values()][ids.index(self.log) :] if self.log in ids else []
        return set(filter(None, since))

    def settings_for(self, here: Settings) -> dict[str, Any]:
        """Those to publish with again. A home's copy must not deliver where the original does."""
        is_copy = Home.at(here.home).is_copy_of(self.home)
        kept = {
            n: v
            for n, v in (self.settings or {}).items()
            if not (is_copy and n.startswith(_DELIVER))
        }
        if here.export.webhook_url:  # Only its presence is kept.
            kept.pop("export_webhook_url", None)
        return kept

    def encoded(self) -> bytes:
        return msgspec.json.encode(self)

    def page_settings(self) -> ExportSettings | None:
        """Enough to write the same pages again, but not to deliver them."""
        if self.settings is None:
            return None
        fields = {name.removeprefix("export_"): value for name, value in self.settings.items()}
        wanted = fields.keys() & set(ExportSettings.__struct_fields__) - {"webhook_url"}
        return msgspec.convert({name: fields[name] for name in wanted}, ExportSettings)


async def fresh(context: Context, connection: Connection) -> Provenance:
    log = context.log.created
    return Provenance(
        log=log.id[:SHORT_ID],
        family=[id[:SHORT_ID] for id in log.succeeds],
        settings=chosen(context.settings),
        home=Home.at(context.settings.home),
        withdrawn=sorted(await withdrawn_pages(connection)),
        sales=await connection.fetchval(SQL["sales"]),
        agreed=await connection.fetchval(SQL["agreed"]),
    )


async def withdrawn_pages(connection: Connection) -> set[PageId]:
    return {(section, id) for section, id in await connection.fetch(SQL["withdrawn"])}


def chosen(settings: Settings) -> dict[str, Any]:
    """The settings that shape or deliver the site, by flat name, unless they are the default."""
    usual = _flat(Settings())
    return {name: value for name, value in _flat(settings).items() if value != usual[name]}


def shaping(settings: Settings) -> dict[str, Any]:
    """Those of them that the bytes of a release depend on."""
    return {
        name: value for name, value in chosen(settings).items() if not name.startswith(_DELIVER)
    }


def _flat(settings: Settings) -> dict[str, Any]:
    values = {f"export_{name}": value for name, value in structs.asdict(settings.export).items()}
    values |= {f"site_{name}": value for name, value in structs.asdict(settings.site).items()}
    values |= {name: getattr(settings, name) for name in _SHAPE_PAGES}
    values |= {"model_templates": settings.model.templates}
    kept = {name: value for name, value in values.items() if name not in _SHAPE_NOTHING}
    # A secret prints as "[redacted]", so only its presence is kept.
    return msgspec.json.decode(
        msgspec.json.encode(kept, enc_hook=str, order="sorted"), type=dict[str, Any]
    )
