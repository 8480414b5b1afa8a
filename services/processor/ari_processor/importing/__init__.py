"""The one importer: it stages what a reader gives, compares that with the tables, and appends."""
