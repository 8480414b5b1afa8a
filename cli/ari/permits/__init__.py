"""What the `ari permits` commands do."""
