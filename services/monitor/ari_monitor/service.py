"""Everything that monitor reacts to."""

from ari_common.service import Context, Loop


def loops(context: Context) -> list[Loop]:
    return []
