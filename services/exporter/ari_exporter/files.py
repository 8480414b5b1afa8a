"""One file of a release: its bytes, its type, and how any process writes it in a draft."""

import mimetypes
import os

import msgspec

from ari_exporter.checksums import md5, read_file

# A path in a release, and its bytes.
File = tuple[str, bytes]

_TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".js": "text/javascript",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
    ".xml": "application/xml",
}


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n"


def as_line(value: object) -> str:
    return msgspec.json.encode(value).decode()


def content_type(path: str) -> str:
    """By Python's own table, since the machine's may call a script anything."""
    kind = _TYPES.get(suffix := os.path.splitext(path)[1].lower(), "application/octet-stream")
    kind = kind if suffix else "text/plain"
    return f"{kind}; charset=utf-8" if kind.startswith("text/") else kind


def put(folder: str, name: str, data: bytes) -> str:
    """Gives its checksum. One that has not changed keeps its time, and takes no more room."""
    path = f"{folder}/{name}"
    try:
        with open(path, "xb") as file:
            file.write(data)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return put(folder, name, data)
    except FileExistsError:
        if read_file(path) != data:
            os.unlink(path)  # Its bytes are also the current release's.
            return put(folder, name, data)
    return md5(data)
