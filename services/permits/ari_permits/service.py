"""Everything that permits reacts to."""

from ari_common.service import Context, Loop


def loops(context: Context) -> list[Loop]:
    return []


def desk(context: Context) -> list[Loop]:
    return []
