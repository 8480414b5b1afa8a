"""Tells cheaply whether the tables and the settings would give another release than the last."""

from typing import NamedTuple

from ari_common.model.facts import fingerprint
from ari_common.pages.assembly import Row
from ari_common.pages.texts import PageTexts
from ari_common.runtime.code_version import code_version
from ari_common.runtime.database import Connection
from ari_common.runtime.settings import Settings
from ari_exporter.provenance import SHORT_ID, chosen
from ari_exporter.sql import SQL

CODE = code_version(__package__, "ari_common")


class Version(NamedTuple):
    """See `Release`."""

    lineage: str
    stamp: str


async def version_of(connection: Connection, settings: Settings) -> Version:
    [position] = map(dict, await connection.fetch(SQL["position"]))
    inputs = position, chosen(settings), CODE, PageTexts(settings).fingerprint
    return Version(_lineage(position), fingerprint(inputs))


async def lineage_of(connection: Connection) -> str:
    [position] = await connection.fetch(SQL["position"])
    return _lineage(dict(position))


def _lineage(position: Row) -> str:
    return f"{position['log_id'][:SHORT_ID]}-{position['erasures']}"
