"""The features of a collection, or of a file with one to a line, parsed a piece at a time."""

import io
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from typing import Any

import ijson

from ari_common.errors import AriError
from ari_sources.files.members import Member
from ari_sources.places.nesting import Nesting

MAX_FEATURE_LENGTH = 10_000_000

_PIECE_LENGTH = 65_536
_RECORD_SEPARATOR = "\x1e"  # RFC 8142 puts one before each feature.


def features(member: Member, encoding: str) -> Iterator[tuple[int, Any]]:
    """Each with the line on which it ends. An empty file has none."""
    prefix = _where_features_are(member, encoding)
    if prefix is not None:
        for line, found in _parsed(member, encoding, ijson.items_coro, prefix):
            yield from ((line, feature) for feature in found)


def _where_features_are(member: Member, encoding: str) -> str | None:
    """The members of an object come in any order, so the first that tells is used."""
    for line, events in _parsed(member, encoding, ijson.parse_coro):
        for prefix, event, value in events:
            if (prefix, event) == ("features", "start_array"):
                return "features.item"
            if (prefix, value) == ("type", "Feature"):
                return ""
            if not prefix and event not in ("start_map", "map_key"):
                raise AriError(
                    f"{member.label}, line {line}: this is JSON, but not GeoJSON. "
                    "It needs a FeatureCollection, or one Feature to a line."
                )
    return None


def _parsed(
    member: Member, encoding: str, coroutine: Any, *prefix: str
) -> Iterator[tuple[int, list[Any]]]:
    """ijson gives no positions, so it is fed by the line and the lines are counted here."""
    found = ijson.sendable_list()
    parser = coroutine(found, *prefix, multiple_values=True, use_float=True)
    line = column = held = 0
    nesting = Nesting()
    try:
        for line, column, piece in _pieces(member, encoding):
            if problem := nesting.problem_in(piece):
                raise AriError(f"{_at(member, line, column)}: {problem}, which no GeoJSON needs.")
            parser.send(piece.encode(errors="replace"))
            held = 0 if found else held + len(piece)
            if held > MAX_FEATURE_LENGTH:
                size = f"{MAX_FEATURE_LENGTH // 10**6} MB"
                raise AriError(f"{_at(member, line, column)}: one feature is larger than {size}.")
            yield line, found
            found.clear()
    except (ijson.JSONError, UnicodeError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise AriError(
            f"{_at(member, line, column)}: this is not valid JSON ({cause}). "
            "Download it again, as GeoJSON."
        ) from None
    else:
        if line and not _ends_whole(parser):
            raise AriError(f"{_at(member, line, column)}: the file is cut off. Download it again.")
    finally:
        _ends_whole(parser)


def _ends_whole(parser: Any) -> bool:
    with suppress(ijson.JSONError):
        parser.close()
        return True
    return False


def _pieces(member: Member, encoding: str) -> Iterator[tuple[int, int, str]]:
    """Lines that are not blank, in pieces if they are long, with the line and column of each."""
    line, column = 1, 0
    try:
        with member.open() as file, closing(io.TextIOWrapper(file, encoding)) as text:
            for piece in iter(partial(text.readline, _PIECE_LENGTH), ""):
                if column or piece.strip() or not piece.endswith("\n"):
                    yield line, column, piece.replace(_RECORD_SEPARATOR, " ")
                line, column = (line + 1, 0) if piece[-1] == "\n" else (line, column + len(piece))
    except LookupError as error:
        raise AriError(f"Unknown encoding {encoding!r}. Try cp1252 or utf-16.") from error
    except UnicodeError as error:
        raise AriError(
            f"{member.label}, at or after line {line}: this is not {encoding} text. Download it "
            "as GeoJSON, or name its encoding, such as --encoding cp1252 or --encoding utf-16."
        ) from error


def _at(member: Member, line: int, column: int) -> str:
    return f"{member.label}, line {line}" + (f", after column {column:,}" if column else "")
