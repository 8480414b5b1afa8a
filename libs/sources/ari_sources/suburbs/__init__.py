"""Lists of suburbs."""
