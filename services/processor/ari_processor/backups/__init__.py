"""Saving the log to a file, and rewriting it from one."""
