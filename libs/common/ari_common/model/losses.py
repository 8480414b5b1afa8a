"""When an import or an export would lose so much that the operator must agree to it."""

# In a small directory, a few people leaving is a large share.
_FEWEST_TO_MATTER = 10


def is_large_share(lost: int, of: int, max_loss: float) -> bool:
    return lost >= _FEWEST_TO_MATTER and lost > max_loss * of
