"""The exporter's SQL."""

from ari_common.runtime.database import named_sql

SQL = named_sql(__package__, "queries.sql")
