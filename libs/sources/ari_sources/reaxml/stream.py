"""The messages of one file, parsed a piece at a time.

Expat is used directly, since ElementTree gives no line numbers, and lxml's are wrong after line
65,535. It fetches nothing by itself.
"""

from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from msgspec import Struct

from ari_common.errors import AriError
from ari_sources.files.members import Member

MAX_MESSAGE_BYTES = 2_000_000

_CHUNK_BYTES = 65_536
_READ = frozenset(
    {"agentID", "uniqueID", "listingAgent", "address", "price", "soldDetails", "features"}
    | {"category", "commercialCategory", "commercialListingType", "carSpaces", "landDetails"}
)
_CONTROLS = bytes(set(range(1, 32)) - set(b"\t\n\r"))
_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_ENCODING_ADVICE = "name its encoding, such as --encoding cp1252 or --encoding utf-8"


class Message(Struct, frozen=True):
    """One child of the root. `exported` is the root's date, the only part of it that is kept."""

    line: int
    element: Element
    exported: str


def messages(member: Member, encoding: str | None) -> Iterator[Message]:
    """`encoding` overrides the one that the file declares."""
    parser = _Parser(member.label, encoding)
    with member.open() as file:
        for chunk in iter(partial(file.read, _CHUNK_BYTES), b""):
            # Text pasted into a CRM brings control characters, which XML forbids. In UTF-16,
            # which is full of NULs, the same bytes are halves of sound characters.
            yield from parser.feed(chunk if b"\0" in chunk else chunk.translate(_AS_SPACES))
    yield from parser.feed(b"")


class _Parser:
    """Elements are built in C. Python sees only where each starts, to note a message's line."""

    def __init__(self, label: str, encoding: str | None) -> None:
        self._label = label
        self._tree = TreeBuilder()
        self._root = Element("")
        self._lines: list[int] = []  # One for each child of the root.
        self._bytes_held = 0
        self._expat = expat.ParserCreate(encoding)
        self._expat.buffer_text = True
        self._expat.StartElementHandler = self._start_root
        self._expat.EndElementHandler = self._tree.end
        self._expat.CharacterDataHandler = self._tree.data
        self._expat.EntityDeclHandler = self._declared_entity
        self._expat.SkippedEntityHandler = self._unknown_entity

    def feed(self, chunk: bytes) -> list[Message]:
        """The messages that the chunk completes. An empty chunk ends the file."""
        try:
            self._expat.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            raise self._error(_cause(error, is_at_end=not chunk)) from None
        except (LookupError, ValueError):
            raise self._error(f"this encoding cannot be read; {_ENCODING_ADVICE}") from None
        ready = self._taken(slice(-1 if chunk else None))  # The last may not have ended.
        self._bytes_held = 0 if ready else self._bytes_held + len(chunk)
        if self._bytes_held > MAX_MESSAGE_BYTES:
            raise self._error(f"one listing is larger than {MAX_MESSAGE_BYTES // 10**6} MB")
        return ready

    def _taken(self, which: slice) -> list[Message]:
        exported = self._root.get("date", "")
        found = zip(self._lines[which], self._root[which], strict=True)
        del self._lines[which], self._root[which]
        return [Message(line, element, exported) for line, element in found]

    def _start_root(self, tag: str, attributes: dict[str, str]) -> None:
        if tag != "propertyList":
            raise self._error("this is not REAXML, which starts with <propertyList>")
        parser, lines, begin = self._expat, self._lines, self._tree.start
        root = self._root = begin(tag, attributes)

        def start(tag: str, attributes: dict[str, str]) -> None:
            begin(tag, attributes)
            if len(root) > len(lines):
                lines.append(parser.CurrentLineNumber)

        parser.StartElementHandler = start

    def _declared_entity(self, *_: object) -> None:
        raise self._error("it declares an entity, and ARI expands none. Remove the <!ENTITY>")

    def _unknown_entity(self, *_: object) -> None:
        """Under a DOCTYPE expat would drop it, and so misspell a name."""
        if any(part.tag in _READ for message in self._root[-1:] for part in message[-1:]):
            raise self._error("an entity that XML does not define. Write the character itself")

    def _error(self, cause: str) -> AriError:
        """It never quotes the file, where a password or a vendor's name may be."""
        line, column = self._expat.CurrentLineNumber, self._expat.CurrentColumnNumber + 1
        return AriError(f"{self._label}, line {line}, column {column}: {cause}.")


def _cause(error: expat.ExpatError, is_at_end: bool) -> str:
    said = expat.errors.messages[error.code]
    if is_at_end:
        return "the file ends before </propertyList>, so it is empty or cut off. Export it again"
    if said == expat.errors.XML_ERROR_INVALID_TOKEN:
        return f"a character that XML does not allow here. Correct it, or {_ENCODING_ADVICE}"
    if "encoding" in said:
        return f"the file is not in the encoding that it declares; {_ENCODING_ADVICE}"
    return f"this is not well-formed XML ({said}). Correct it, or export it again"
