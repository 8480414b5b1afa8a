"""The loader's SQL, and the version of the projection that it makes."""

from importlib import resources

from ari_common.database import named_sql
from ari_common.sources import source_digest

SQL = named_sql(__package__, "statements.sql")
DEFINITIONS = "\n".join(
    file.read_text(encoding="utf-8")
    for file in sorted(resources.files(__package__).joinpath("schema").iterdir(), key=str)
)
VERSION = source_digest(__package__, "ari_common.ledger", "ari_common.directory")
