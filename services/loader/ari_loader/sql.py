"""The loader's SQL, and the version of the projection that it makes."""

from importlib import resources

from ari_common.runtime.code_version import code_version
from ari_common.runtime.database import named_sql

SQL = named_sql(__package__, "statements.sql")
DEFINITIONS = "\n".join(
    file.read_text(encoding="utf-8")
    for file in sorted(resources.files(__package__).joinpath("schema").iterdir(), key=str)
)
# These two packages are all that the loader may import, so no file that shapes a table is left out.
VERSION = code_version(__package__, "ari_common")
