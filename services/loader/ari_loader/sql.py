"""The loader's SQL, and the version of the projection that it makes."""

import hashlib
from importlib import resources

from ari_common.database import named_sql

# Raise this whenever Python code would project the same log differently.
_FOLD_VERSION = 1

SQL = named_sql(__package__, "statements.sql")
DEFINITIONS = "\n".join(
    resources.files(__package__).joinpath(file).read_text(encoding="utf-8")
    for file in ("tables.sql", "views.sql")
)
VERSION = f"{_FOLD_VERSION}-{hashlib.sha256(DEFINITIONS.encode()).hexdigest()[:12]}"
