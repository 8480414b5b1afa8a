"""Removes a person from the log, and so from everything that is made from it."""
