"""Events, records, pages and their pure rules. It does no I/O."""
