"""Internal: the `ari` command and the embedded servers."""
